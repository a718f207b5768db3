"""The glossary of terms and symbols: a TOML file here for each tab, and `general` for all."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources

import msgspec

from estimgui.text.words import stems

GENERAL = "general"
Place = tuple[str, str]


class Term(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    text: str
    view: str
    """The view that shows it, as `panel/view`."""
    also: tuple[str, ...] = ()

    @property
    def place(self) -> Place:
        panel, view = self.view.split("/")
        return panel, view


class Topic(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The three tables give names of terms. A key `view/key` is for that view alone."""

    terms: tuple[Term, ...] = ()
    symbols: dict[str, str] = {}
    headlines: dict[str, str] = {}
    legends: dict[str, str] = {}
    """For legend entries whose words are no term."""


@cache
def topics() -> Mapping[str, Topic]:
    found = {}
    for file in sorted(resources.files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            read = tomllib.loads(file.read_text(encoding="utf-8"))
            read["terms"] = [{"name": name, **rest} for name, rest in read.get("terms", {}).items()]
            found[file.name.removesuffix(".toml")] = msgspec.convert(read, Topic)
    return found


@cache
def terms() -> Mapping[str, Term]:
    return {term.name: term for topic in topics().values() for term in topic.terms}


@cache
def _by_stems(panel: str) -> Mapping[tuple[str, ...], Term]:
    """Where terms share a word, the tab's own wins, and then a name over a synonym."""
    every, own = terms().values(), topics().get(panel, Topic()).terms
    return {
        stems(word): term
        for some in (every, own)
        for is_name in (False, True)
        for term in some
        for word in ([term.name] if is_name else term.also)
    }


def term_called(words: str, panel: str) -> Term | None:
    return _by_stems(panel).get(stems(words))


def _listed(table: str, keys: list[str], place: Place) -> Term | None:
    panel, view = place
    for topic, prefix in ((panel, f"{view}/"), (panel, ""), (GENERAL, "")):
        names = getattr(topics().get(topic, Topic()), table)
        if name := next((names[prefix + key] for key in keys if prefix + key in names), None):
            return terms()[name]
    return None


def term_of_symbol(symbol: str, place: Place) -> Term | None:
    """Never its meaning on another tab."""
    return _listed("symbols", [symbol], place)


def term_of_legend(label: str, place: Place) -> Term | None:
    return _listed("legends", [label], place) or term_called(label, place[0])


def term_of_headline(quantity: str, place: Place) -> Term | None:
    """`mle[0]` is also looked up as `mle`, and `median.mse` as `mse`."""
    whole = re.sub(r"\[\d+\]", "", quantity)
    return _listed("headlines", [quantity, whole, whole.rpartition(".")[2]], place)
