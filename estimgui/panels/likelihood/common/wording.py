"""Numbers as the likelihood views write them."""

import math

from estimgui.stats.arrays import Span
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.inference.likelihood_coverage import RealCoverage
from estimgui.text.numbers import percent, show, superscript
from estimgui.text.precision import digits_for, without_residue

MOMENT_NOTICES = ("no_moments", "impossible_moments")
"""Not relevant in a view that shows no moments."""


def from_log(log: float) -> str:
    """exp(log), even where a float cannot hold it."""
    if not math.isfinite(log) or abs(log) < 690:
        return show(math.exp(log))
    tens = log / math.log(10)
    if abs(tens) > 1e7:
        return "almost 0" if tens < 0 else "very large"
    mantissa, _, carry = f"{10 ** (tens % 1):.1e}".partition("e")
    return f"{mantissa}×10{superscript(math.floor(tens) + int(carry))}"


def value_of(fit: LikelihoodFit, index: int, value: float | None) -> str:
    """A parameter's value, with enough digits to tell it from others on the same peak."""
    low, high = fit.reach(index, 2)
    value = value and without_residue(value, high - low if low < 0 < high else 0)
    return show(value, digits_of(fit, index, value or 0))


def digits_of(fit: LikelihoodFit, index: int, value: float) -> int:
    low, high = fit.reach(index, 2)
    return digits_for(value, high - low)


def coverage_note(coverage: RealCoverage | None) -> str:
    if coverage is None:
        return "coverage not computed"
    if coverage.mc_error is None:
        return f"model coverage {percent(coverage.probability, 1)}"
    return f"coverage {percent(coverage.probability)} ± {percent(max(coverage.mc_error, 0.01))}"


def interval_of(fit: LikelihoodFit, index: int, span: Span | None) -> str:
    return " to ".join(value_of(fit, index, end) for end in span) if span else "undefined"


def loglik_of(value: float) -> str:
    return show(value, 4 if abs(value) < 100 or abs(value) > 1e7 else len(f"{abs(value):.0f}") + 1)
