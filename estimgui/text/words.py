"""Words reduced to what two spellings of them share, for matching and never for showing."""

import re
import unicodedata
from functools import lru_cache

_SPELLINGS = (
    (r"(?<=\w\w\w)([iy])s(?=(e|es|ed|ing|er|ers|ation|ations)$)", r"\1z"),
    (r"(?<=\w\w\w)our", "or"),
    (r"tr(?=(e|es|ed|ing)$)", "ter"),
    (r"(?<=\we)ll(?=(ed|ing)$)", "l"),
)
_ENDINGS = (
    (r"(?<=\w\w)ies$", "y"),
    (r"(?<=\w[^sui])s$", ""),
    (r"(?<=\w\w\w)(ing|ed|e)$", ""),
    (r"(?<=\w\w)([tp])\1$", r"\1"),
)


def _spelled_out(greek: re.Match[str]) -> str:
    name = unicodedata.name(greek[0]).split()[-1].lower()
    return f" {name.replace('lamda', 'lambda')} "


def plain_words(text: str) -> list[str]:
    """In small letters, with no accents or punctuation, and with Greek letters by name."""
    text = unicodedata.normalize("NFKD", text.replace("²", " squared ")).casefold()
    text = "".join(char for char in text if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", re.sub("[α-ω]", _spelled_out, re.sub(r"['’]s\b", "", text)))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """The same for British and American spellings, for plurals and for forms of a verb."""
    for pattern, replacement in (*_SPELLINGS, *_ENDINGS):
        word = re.sub(pattern, replacement, word)
    return word


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, plain_words(text)))
