"""The names that a formula may use, and the kind of result that it must give."""

import re
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Literal

_SPELLED = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
_SMALL = dict(zip(_SPELLED.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK = _SMALL | {name.title(): letter.upper() for name, letter in _SMALL.items()}
_VARIANTS = {"µ": "mu", "ϕ": "phi", "ϵ": "epsilon", "ϑ": "theta"}
_SPELLING = str.maketrans(
    {letter: name for name, letter in GREEK.items()}
    | _VARIANTS
    | {letter: str(digit) for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
GREEK_LETTERS = "".join([*GREEK.values(), *_VARIANTS])
SYMBOL = re.compile(rf"({'|'.join(GREEK)}|[A-Za-z])(?:_?([0-9]+)|_([A-Za-z0-9]+))?")
"""A spelled name that is one letter, perhaps with a subscript: `x`, `theta`, `b0`, `mu_a`."""
KEYWORDS = ("and", "or", "not", "if", "then", "else")


def spelled(name: str) -> str:
    """`λ` as `lambda` and `β₀` as `beta0`, so that both forms are one name."""
    return name.translate(_SPELLING)


def typed(name: str) -> str:
    """A name as it must be written in a formula."""
    is_plain = re.fullmatch(r"[^\W\d][\w]*", name) and not re.search("[⁰¹²³⁴-⁹]", name)
    return name if is_plain and name.lower() not in KEYWORDS else f"`{name}`"


@dataclass(frozen=True)
class Vocabulary:
    """`Vocabulary(("x", "rate"))` for a density; `Vocabulary(samples=("x",), gives="statistic")`.

    A declared name hides the constant or the `n` of the same spelling.
    """

    numbers: tuple[str, ...] = ()
    """Variables and parameters."""
    _: KW_ONLY
    samples: tuple[str, ...] = ()
    """Columns of numbers, which summaries such as `mean` accept."""
    texts: tuple[str, ...] = ()
    """Columns of text."""
    free: int = 0
    """How many more letters the writer may introduce, as the variables of a loss."""
    gives: Literal["number", "condition", "statistic", "anything"] = "number"
    """A condition also counts as a number, 1 or 0. A statistic is one number for each sample."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.numbers, *self.samples, *self.texts)

    @cached_property
    def columns(self) -> frozenset[str]:
        return frozenset((*self.samples, *self.texts))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {spelled(name): name for name in self.names} | {name: name for name in self.names}

    def find(self, word: str) -> str | None:
        """The declared name that `word` stands for."""
        return self._spellings.get(word) or self._spellings.get(spelled(word))
