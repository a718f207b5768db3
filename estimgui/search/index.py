"""Ranking destinations by how well they match what was typed."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from estimgui.search.catalogue import Destination
from estimgui.text.words import plain_words, stem, stems

LONGEST_QUERY = 200
MOST_RESULTS = 20
_FILLERS = frozenset(
    stems(
        "a an and are between by can define definition difference do does explain find for how i "
        "in is it me my of on or show the to versus vs what when which why with"
    )
)
_KIND_WEIGHTS = {"view": 1.0, "term": 0.97, "lesson": 0.9, "preset": 0.8}
_TITLE, _NAME, _CONTEXT, _BODY = 1.0, 0.85, 0.5, 0.2
Words = tuple[str, ...]


def _keywords(text: str) -> Words:
    every = stems(text)
    return tuple(word for word in every if word not in _FILLERS) or every


class Index:
    def __init__(self, destinations: Sequence[Destination]) -> None:
        self._destinations = destinations
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        """By stem, its weight in each destination that has it."""
        self._phrases: dict[str, dict[int, float]] = defaultdict(dict)
        """The same for whole names, with no spaces."""
        self._synonyms: dict[Words, Words] = {}
        self._spellings: set[str] = set()
        for number, each in enumerate(destinations):
            names = [*((name, _NAME) for name in each.names), (each.title, _TITLE)]
            for text, weight in [(each.body, _BODY), (each.context, _CONTEXT), *names]:
                self._spellings.update(words := plain_words(text))
                for word in words:
                    self._weights[stem(word)][number] = weight
            for name, weight in names:
                self._phrases["".join(_keywords(name))][number] = weight
            if each.kind == "term":
                self._synonyms |= {_keywords(name): _keywords(each.title) for name in each.names}

    def search(self, query: str) -> list[Destination]:
        """Best first."""
        typed = " ".join(map(self._corrected, plain_words(query[:LONGEST_QUERY])))
        scores: dict[int, float] = defaultdict(float)
        for words, trust in self._readings(_keywords(typed)):
            for number, score in self._scores(words).items():
                weight = trust * _KIND_WEIGHTS[self._destinations[number].kind]
                scores[number] = max(scores[number], weight * score)
        least = max(0.04, 0.15 * max(scores.values(), default=0))
        best = sorted((n for n in scores if scores[n] >= least), key=lambda n: (-scores[n], n))
        return [self._destinations[number] for number in best[:MOST_RESULTS]]

    def _corrected(self, word: str) -> str:
        """A word that is known, or that begins a known word, is taken as meant."""
        is_known = stem(word) in self._weights or stem(word) in self._phrases
        if is_known or len(word) < 4 or any(each.startswith(word) for each in self._spellings):
            return word
        swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 1))
        swapped = [each for each in swaps if each in self._spellings]
        return (swapped or get_close_matches(word, self._spellings, 1, 0.8) or [word])[0]

    def _readings(self, words: Words) -> Iterator[tuple[Words, float]]:
        """As typed, and with each synonym replaced by its term."""
        yield words, 1.0
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                if term := self._synonyms.get(words[start:end]):
                    yield (*words[:start], *term, *words[end:]), 0.8

    def _matches(self, word: str) -> dict[int, float]:
        found = dict(self._weights.get(word, {}))
        if len(word) >= (5 if found else 2):
            for longer in (each for each in self._spellings if each.startswith(word)):
                for number, weight in self._weights[stem(longer)].items():
                    found[number] = max(found.get(number, 0), 0.7 * weight)
        return found

    def _scores(self, words: Words) -> dict[int, float]:
        """Rare words count for more, as does having all the words, or being named by them."""
        matches = [self._matches(word) for word in words]
        rarities = [math.log(2 + len(self._destinations) / (3 + len(each))) for each in matches]
        scores: dict[int, float] = defaultdict(float)
        for found, rarity in zip(matches, rarities, strict=True):
            for number, weight in found.items():
                scores[number] += weight * rarity / sum(rarities)
        for number in scores:
            scores[number] *= sum(number in found for found in matches) / len(words)
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                share = (end - start) / len(words)
                for number, weight in self._phrases.get("".join(words[start:end]), {}).items():
                    scores[number] += weight * share**3
        return scores
