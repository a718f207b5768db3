"""The data and the family, which the views share, and what every view says about their fit."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from estimgui.model.common.families import family_choice, truth_vector
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    ModelRule,
    example_choice,
    source_choice,
    typed_columns,
    typed_table,
)
from estimgui.model.view import Result
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families import FAMILIES, Family, Parameter
from estimgui.stats.families.suitability import family_suits
from estimgui.stats.inference.likelihood import LikelihoodFit, fit_family
from estimgui.stats.sampling.populations import FamilyPopulation, draw
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for

SMALLEST_SPREAD = 1e-50
_MEASUREMENTS = [2.1, 3.4, 4.0, 4.6, 5.0, 5.3, 6.1, 6.6, 8.9]
# A few typed values, and a real data set, that suit a family.
_STARTERS: dict[str, tuple[list[float], str]] = {
    "bernoulli": ([1, 0, 1, 1, 0, 1, 1, 1, 0, 1], "remission"),
    "poisson": ([0, 1, 0, 2, 1, 0, 3, 1], "coal_disasters"),
    "exponential": ([0.2, 0.5, 0.8, 1.1, 1.6, 2.3, 3.5, 6.0], "air_conditioning"),
    "uniform": ([0.8, 2.1, 3.4, 4.4, 5.9, 7.2], "air_conditioning"),
    "gamma": ([0.8, 1.3, 1.7, 2.0, 2.3, 2.6, 3.0, 3.4, 3.9, 4.5, 5.3, 6.8], "air_conditioning"),
}


def _starter(family: str) -> tuple[list[float], str]:
    return _STARTERS.get(family, (_MEASUREMENTS, "penguins"))


def _suits(settings: "FitSettings", values: Floats) -> bool:
    is_index = len(values) > 20 and bool((np.diff(values) == 1).all())
    return bool(settings.model.allows(values).all()) and not is_index


def _simulated(settings: "FitSettings") -> bool:
    return settings.source == "simulated"


def copies_integer(default: int) -> Integer:
    return Integer(
        lambda s: 1 if s.source == "table" else default,
        "Copies of the data",
        "Pretend that you saw the same values this many times over: more data, same pattern.",
        Scale((1, 300), (1, 1000), log=True),
        when=lambda s: not _simulated(s),
        follows=("source",),
    )


class FitSettings(DataSettings):
    model_rule = ModelRule(
        "family",
        column="x",
        suits=lambda s, values: family_suits(s.model, values),
        yes_no="bernoulli",
        counts="poisson",
        measurements="normal",
    )
    source = source_choice("typed")
    example = example_choice(lambda s: _starter(s.family)[1], follows=("source",))
    typed = typed_columns(lambda s: {"x": _starter(s.family)[0]}, follows=("family",))
    x = ColumnChoice(
        "",
        "Values",
        "The column that holds the observations.",
        prefer=_suits,
        more=lambda s: s.source == "typed",
    )
    family = family_choice("bernoulli")
    truth = truth_vector(_simulated)
    n = sample_size_setting(
        20,
        Scale((2, 500), (1, 100_000), log=True),
        when=_simulated,
    )
    copies = copies_integer(1)

    @property
    def model(self) -> Family:
        return FAMILIES[self.family]

    @property
    def repeats(self) -> int:
        return 1 if _simulated(self) else self.copies

    def simulate(self) -> Table:
        rows = draw(FamilyPopulation(self.model, self.truth), self.seed, range(1), self.n)
        return Table.from_columns({"x": rows[0]})

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        """Another family brings its own starting values, unless these are the user's."""
        if "family" in changes and self.typed != typed_table({"x": _starter(self.family)[0]}):
            cells = {cell for _, column in self.typed.columns for cell in column}
            if not cells <= {0, 1, None}:  # tosses of a coin suit no other family
                changes = {"typed": self.typed, **changes}
        return super().changed(changes, fit=fit)


@dataclass(frozen=True)
class Unfitted(Result):
    """The data have no maximum likelihood estimate; the one notice says why."""


_fits: Memo[LikelihoodFit | None] = Memo(2)


def fitted(settings: FitSettings, sample: Sample) -> LikelihoodFit | None:
    def make() -> LikelihoodFit | None:
        x = sample["x"]
        settings.model.check(x, sample.rows)
        if len(x) and 0 < (size := np.ptp(x) or abs(x[0])) < SMALLEST_SPREAD:
            raise InputError(
                f"The values are only about {size:g} in size; rescale them to above "
                f"{SMALLEST_SPREAD:g}."
            )
        return fit_family(settings.model, x, settings.repeats)

    return _fits.get((settings.family, settings.repeats, sample), make)


def unfitted(settings: FitSettings, sample: Sample, quantities: Iterable[str] = ()) -> Unfitted:
    if len(sample):
        text = f"This sample has no {settings.model.label} MLE: {settings.model.no_maximum}."
    else:
        text = "With no data the likelihood is flat, so there is no MLE. Add a value."
    names = ("mle", "moments", "max_loglik", "standard_errors", *quantities)
    notice = Notice("no_maximum" if len(sample) else "no_data", text)
    return Unfitted(quantities={"n": len(sample)} | dict.fromkeys(names), notices=[notice])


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


def fit_notices(fit: LikelihoodFit) -> list[Notice]:
    notices = []
    if fit.covariance is None:
        cause = fit.family.no_curvature if fit.observed is None else "the peak is a flat ridge"
        notices.append(Notice("no_curvature", f"Curvature gives no standard error: {cause}."))
    if fit.flat_top:
        low, high = (show(end, digits_for(end, np.ptp(fit.flat_top))) for end in fit.flat_top)
        text = f"Every location from {low} to {high} fits equally well; the MLE shown is halfway."
        notices.append(Notice("flat_top", text))
    if fit.moments is None:
        text = f"The {fit.family.label} has no mean or variance, so it has no moment estimates."
        if fit.family.mean(fit.family.defaults) is not None:
            text = f"The app has no method of moments for the {fit.family.label} family."
        notices.append(Notice("no_moments", text))
    elif moments_are_impossible(fit):
        text = (
            f"Moments give {show(fit.moments[0])}, which could not have produced the "
            f"observed {show(fit.x.max())}."
        )
        notices.append(Notice("impossible_moments", text))
    return notices


def guess_scale(parameter: Parameter, label: str = "") -> Scale:
    """The scene gives the slider a span that suits the data."""
    low, high = np.clip(parameter.limits, 1e-60 if parameter.is_scale else -1e60, 1e60).tolist()
    return Scale(parameter.usual, (low, high), log=parameter.is_scale, label=label)


def first_guess(fit: LikelihoodFit, index: int) -> float:
    """A round value a little way down from the peak, so that there is something to climb."""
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
    even = np.linspace(*span, 30)
    grid = np.unique(np.concatenate([even[(even < low) | (even > high)], *parts]))
    grid = grid[(grid >= max(span[0], parameter.limits[0])) & (grid <= span[1])]
    return grid[grid > 0] if parameter.is_scale and peak > 0 else grid[grid <= parameter.limits[1]]


def window(fit: LikelihoodFit, index: int, drop: float, *include: float) -> Span:
    """The range in which the profile stays within `drop` of its peak, widened to look right."""
    parameter = fit.family.parameters[index]
    low, high = fit.reach(index, drop)
    margin = max((high - low) / 12, 1e-13 * abs(high))
    low, high = min((low - margin, *include)), max((high + margin, *include))
    # Round ends hold still while the data move a little.
    step = 10.0 ** math.floor(math.log10((high - low) / 2)) / 2
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    floor, ceiling = parameter.limits
    if high - low > (ceiling - floor) / 4:
        return floor, ceiling
    return floor if low - floor < (high - low) / 3 else low, min(high, ceiling)
