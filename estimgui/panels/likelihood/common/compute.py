"""The fit, its quantities and notices, and the grids that the likelihood views share."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import peak_notices
from estimgui.model.common.rows import require_usable_spread
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Result
from estimgui.panels.likelihood.common.settings import FitSettings, GuessSettings
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families.typed.climbing import data_limits
from estimgui.stats.families.typed.family import TypedFamily
from estimgui.stats.inference.likelihood import (
    LikelihoodFit,
    fit_family,
    no_mle_text,
    profile_point,
)
from estimgui.stats.inference.likelihood_coverage import RealCoverage, interval_coverages
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for

IMPOSSIBLE = Notice(
    "impossible_guess", "At this guess the data are impossible: the log-likelihood is −∞."
)
IMPOSSIBLE_OR_TINY = Notice(
    "impossible_guess",
    "The computed log-likelihood is −∞: at this guess the data are impossible, or too unlikely for "
    "the computer.",
)


def impossible_notice(fit: LikelihoodFit) -> Notice:
    """Far from the data a typed formula overflows, although the likelihood is not quite 0."""
    return IMPOSSIBLE_OR_TINY if fit.family.is_typed else IMPOSSIBLE


@dataclass(frozen=True)
class Unfitted(Result):
    """The data have no maximum likelihood estimate; the one notice says why."""


_fits: Memo[LikelihoodFit | None] = Memo(2)
_repeated: Memo[LikelihoodFit] = Memo(2)


def fitted(settings: FitSettings, sample: Sample) -> LikelihoodFit | None:
    if not settings.uses_data():
        family, n = settings.model, settings.trials
        totals = [float(settings.values()[key]) for key in family.totals]

        def from_totals() -> LikelihoodFit | None:
            x, offset = family.sample_with_totals(n, *totals)
            return fit_family(family, x, offset=offset)

        return _fits.get((family, n, *totals), from_totals)

    def make() -> LikelihoodFit | None:
        x = sample["x"]
        settings.model.check(x, sample.rows)
        require_usable_spread(x)
        fit = fit_family(settings.model, x)
        if fit and isinstance(fit.family, TypedFamily):
            fit.family.check_fit(fit.mle)
        return fit

    fit, copies = _fits.get((settings.model, sample), make), settings.repeats
    if fit is None or copies == 1:
        return fit
    return _repeated.get((fit, copies), lambda: fit.repeated(copies))


def unfitted(settings: FitSettings, sample: Sample, quantities: Iterable[str] = ()) -> Unfitted:
    if n := len(sample) if settings.uses_data() else settings.trials:
        family = settings.model
        cause = family.why_no_maximum(sample["x"]) if settings.uses_data() else family.no_maximum
        text = no_mle_text(family, cause)
    else:
        text = "With no data the likelihood is flat, so there is no MLE. Add a value."
    names = ("mle", "moments", "max_loglik", "standard_errors", *quantities)
    kind = "no_maximum" if settings.model.is_identifiable else "not_identifiable"
    notice = Notice(kind if n else "no_data", text)
    return Unfitted(quantities={"n": n} | dict.fromkeys(names), notices=[notice])


def fit_quantities(fit: LikelihoodFit) -> dict[str, object]:
    return {
        "n": fit.n,
        "mle": fit.mle,
        "moments": fit.moments,
        "max_loglik": fit.top,
        "standard_errors": None if fit.covariance is None else np.sqrt(fit.covariance.diagonal()),
    }


def moments_are_impossible(fit: LikelihoodFit) -> bool:
    return fit.moments is not None and bool(np.isneginf(fit.height(*fit.moments)))


def is_only_local(fit: LikelihoodFit) -> bool:
    return isinstance(fit.family, TypedFamily) and fit.family.maxima(fit.x).rises_elsewhere


def beyond_other_maxima(fit: LikelihoodFit, index: int) -> list[float]:
    """A value just past each one that is high enough to be seen beside the highest."""
    if not isinstance(fit.family, TypedFamily):
        return []
    found = fit.family.maxima(fit.x)
    others = found.peaks[found.heights > found.heights[0] - 10][1:, index]
    return list((1.4 * others - 0.4 * fit.mle[index]).tolist())


def _typed_notices(fit: LikelihoodFit, family: TypedFamily) -> list[Notice]:
    notices = peak_notices(family, fit.x)
    ends = np.array(data_limits(family.density, fit.x[None]))[:, 0]
    for parameter, value, limits in zip(family.parameters, fit.mle, ends.T, strict=True):
        if value in limits:
            text = f"The MLE of {parameter.symbol} is on the boundary of its possible values."
            notices.append(Notice("on_boundary", text))
    if fit.covariance is None and not fit.flat_top:
        nudges = np.diag(np.array(fit.surface.widths) / 100)
        beside = fit.height(*(fit.mle + np.vstack([nudges, -nudges])).T)
        if (np.abs(beside - fit.top) < 1e-11).any():
            text = "Nearby values of the parameters fit equally well, so the MLE is not unique."
            notices.append(Notice("flat_top", text))
    if family.log_integral:
        text = (
            f"The formula integrates (or sums) to {show(math.exp(min(family.log_integral, 700)))}, "
            "so the numbers shown use the formula divided by this constant."
        )
        notices.append(Notice("constant_factor", text))
    return notices


def fit_notices(fit: LikelihoodFit) -> list[Notice]:
    notices = _typed_notices(fit, fit.family) if isinstance(fit.family, TypedFamily) else []
    if fit.covariance is None:
        cause = fit.family.no_curvature if fit.observed is None else "The maximum is a flat ridge."
        notices.append(Notice("no_curvature", f"{cause} The curvature gives no standard error."))
    if fit.flat_top:
        low, high = (show(end, digits_for(end, np.ptp(fit.flat_top))) for end in fit.flat_top)
        text = f"Every location from {low} to {high} fits equally well; the MLE shown is halfway."
        notices.append(Notice("flat_top", text))
    if fit.moments is None:
        text = f"The {fit.family.label} family has no mean, so it has no moment estimates."
        if fit.family.is_typed or fit.family.mean(fit.family.defaults) is not None:
            text = f"The app has no method of moments for the {fit.family.label} family."
        notices.append(Notice("no_moments", text))
    elif moments_are_impossible(fit):
        text = (
            f"The method of moments gives {show(fit.moments[0])}. With that value, the "
            f"observation {show(fit.x.max())} is impossible."
        )
        notices.append(Notice("impossible_moments", text))
    return notices


def first_guess(fit: LikelihoodFit, index: int) -> float:
    """A round value near the MLE, so that the user can improve on it."""
    if fit.family.parameters[index].limits == (0, 1):
        return 0.5
    return rounded_near(fit, index, fit.reach(index, 1.2 * fit.copies)[1])


def rounded_near(fit: LikelihoodFit, index: int, value: float) -> float:
    """Rounded to a small part of the peak's width, so that it is short to read and to type."""
    low, high = fit.reach(index, 1)
    return float(f"{value:.{digits_for(value, high - low, 2)}g}")


def grid_across(fit: LikelihoodFit, index: int, span: Span) -> Floats:
    """Fine steps over the peak, however narrow that is, and even ones over the rest of `span`."""
    parameter, peak = fit.family.parameters[index], fit.mle[index]
    low, high = np.clip(fit.reach(index, 7), *span)
    parts = np.linspace(low, peak, 28), np.linspace(peak, high, 32)
    even = np.linspace(*span, 90 if beyond_other_maxima(fit, index) else 30)
    grid = np.unique(np.concatenate([even[(even < low) | (even > high)], *parts]))
    grid = grid[(grid >= max(span[0], parameter.limits[0])) & (grid <= span[1])]
    return grid[grid > 0] if parameter.is_scale and peak > 0 else grid[grid <= parameter.limits[1]]


def plot_range(fit: LikelihoodFit, index: int, drop: float, *include: float) -> Span:
    """The range in which the profile stays within `drop` of its peak, widened to look right."""
    parameter = fit.family.parameters[index]
    low, high = fit.reach(index, drop)
    margin = max((high - low) / 12, 1e-13 * abs(high))
    low, high = min((low - margin, *include)), max((high + margin, *include))
    if not math.isfinite(high - low):
        raise InputError(
            f"The likelihood does not fall away from its maximum in {parameter.symbol}; check "
            "that the formula is a density for every value of it."
        )
    # Round ends hold still while the data move a little.
    step = 10.0 ** math.floor(math.log10((high - low) / 2)) / 2
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    floor, ceiling = parameter.limits
    if high - low > (ceiling - floor) / 4:
        return floor, ceiling
    return floor if low - floor < (high - low) / 3 else low, min(high, ceiling)


def guessed(settings: GuessSettings, fit: LikelihoodFit, start: float) -> tuple[float, ...]:
    """Every parameter at the guess, or at `start` until there is one."""
    guess = start if settings.guess is None else settings.guess
    return tuple(value.item() for value in profile_point(fit.surface, settings.index, guess))


_profiles: Memo[tuple[Floats, Floats]] = Memo(4)


def profile_across(fit: LikelihoodFit, index: int, span: Span) -> tuple[Floats, Floats]:
    def make() -> tuple[Floats, Floats]:
        grid = grid_across(fit, index, span)
        return grid, fit.profile(index, grid)

    return _profiles.get((fit, index, span), make)


def steady_range(fit: LikelihoodFit, index: int, *include: float) -> Span:
    """As wide as ten observations would need, so that more data visibly narrow the peak."""
    drop = 4 * min(max(len(fit.x) / 10, 1), 10) * fit.copies
    return plot_range(fit, index, drop, *include, *beyond_other_maxima(fit, index))


def coverages_of(
    settings: FitSettings, fit: LikelihoodFit, index: int, level: float
) -> dict[str, RealCoverage]:
    """At the truth if the data are simulated, and otherwise at the MLE."""
    theta = settings.truth if settings.source == "simulated" else fit.mle
    return interval_coverages(fit.family, tuple(theta), index, fit.n, level)


def coverage_quantities(coverages: dict[str, RealCoverage]) -> dict[str, object]:
    quantities: dict[str, object] = {}
    for name, coverage in coverages.items():
        quantities[f"{name}_coverage"] = coverage.probability
        if coverage.mc_error is not None:
            quantities[f"{name}_coverage_mc_error"] = coverage.mc_error
    return quantities
