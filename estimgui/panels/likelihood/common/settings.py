"""The data, the family and the guess, which the likelihood views share."""

from collections.abc import Callable
from typing import Self

import numpy as np

from estimgui.model.common.families import CUSTOM, family_choice, parameter_choice
from estimgui.model.common.population import SimulatedFitSettings, observations_column
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import AutoNumber, Choice, Integer, Number, Scale
from estimgui.model.settings import Changes, resolve
from estimgui.model.sources import (
    ORIGIN,
    example_choice,
    is_simulated,
    source_choice,
    typed_columns,
    typed_table,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES, Parameter
from estimgui.stats.families.typed.library import BY_DENSITY, EXERCISES

_MEASUREMENTS = [2.1, 3.4, 4.0, 4.6, 5.0, 5.3, 6.1, 6.6, 8.9]
# A few typed values, and a real data set, that suit a family.
_STARTERS: dict[str, tuple[list[float], str]] = {
    "bernoulli": ([1, 0, 1, 1, 0, 1, 1, 1, 0, 1], "remission"),
    "poisson": ([0, 1, 0, 2, 1, 0, 3, 1], "coal_disasters"),
    "exponential": ([0.2, 0.5, 0.8, 1.1, 1.6, 2.3, 3.5, 6.0], "air_conditioning"),
    "uniform": ([0.8, 2.1, 3.4, 4.4, 5.9, 7.2], "air_conditioning"),
    "gamma": ([0.8, 1.3, 1.7, 2.0, 2.3, 2.6, 3.0, 3.4, 3.9, 4.5, 5.3, 6.8], "air_conditioning"),
}


def _starter(settings: "FitSettings") -> tuple[list[float], str]:
    if settings.family == CUSTOM:
        exercise = BY_DENSITY.get(settings.density, EXERCISES["weibull"])
        return list(exercise.values), "air_conditioning"
    return _STARTERS.get(settings.family, (_MEASUREMENTS, "penguins"))


def _suits(settings: "FitSettings", values: Floats) -> bool:
    is_index = len(values) > 20 and bool((np.diff(values) == 1).all())
    return bool(settings.model.allows(values).all()) and not is_index


def _sources(settings: "FitSettings") -> dict[str, str]:
    options = dict(resolve(source_choice().options, settings))
    return {"totals": "Totals", **options} if settings.model.totals else options


def _from_totals(settings: "FitSettings") -> bool:
    return settings.source == "totals"


def _needs_total(key: str) -> Callable[["FitSettings"], bool]:
    return lambda s: _from_totals(s) and key in s.model.totals


def copies_integer(default: int, *, more: bool = False) -> Integer:
    return Integer(
        lambda s: 1 if s.source == "table" else default,
        "Copies of the data",
        "The same values are counted this many times, as if the sample were larger.",
        Scale((1, 300), (1, 1000), log=True),
        when=lambda s: not (is_simulated(s) or _from_totals(s)),
        follows=("source",),
        more=lambda s: more or (default == 1 and s.family == CUSTOM),
    )


class FitSettings(SimulatedFitSettings):
    source = Choice("typed", "Data", "Where the numbers come from.", _sources)
    example = example_choice(lambda s: _starter(s)[1], follows=("source",))
    typed = typed_columns(lambda s: {"x": _starter(s)[0]}, follows=("family",))
    x = observations_column(_suits, more=lambda s: s.source == "typed")
    family = family_choice("bernoulli")
    trials = sample_size_setting(10, Scale((1, 500), (1, 1_000_000), log=True), when=_from_totals)
    successes = Integer(
        lambda s: round(0.7 * s.trials),
        "Successes",
        "How many of the n observations are 1. The likelihood has no binomial coefficient.",
        lambda s: Scale((0, s.trials)),
        when=_needs_total("successes"),
    )
    events = Integer(
        25,
        "Total count",
        "The sum of the n counts. The likelihood is the probability of this total.",
        lambda s: Scale((0, 10 * s.trials), (0, 1e9)),
        when=_needs_total("events"),
    )
    total = Number(
        20,
        "Sum of the values",
        "The sum of the n observations, such as the total waiting time.",
        Scale((0.1, 1000), (1e-9, 1e12), log=True),
        when=_needs_total("total"),
    )
    mean = Number(
        5,
        "Sample mean x̄",
        "The mean of the n observations.",
        Scale((-10, 10), (-1e6, 1e6)),
        when=_needs_total("mean"),
    )
    sd = Number(
        2,
        "Sample SD s",
        "The standard deviation of the n observations, with divisor n − 1.",
        Scale((0.1, 10), (1e-4, 1e6), log=True),
        when=_needs_total("sd"),
    )
    copies = copies_integer(1)

    def uses_data(self) -> bool:
        return not _from_totals(self)

    @property
    def repeats(self) -> int:
        return 1 if is_simulated(self) or _from_totals(self) else self.copies

    def _has_starter(self) -> bool:
        typed = [each.values for each in EXERCISES.values()] if self.family == CUSTOM else []
        return any(self.typed == typed_table({"x": x}) for x in (_starter(self)[0], *typed))

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        """Another family brings its own starting values, unless these are the user's."""
        exercise = BY_DENSITY.get(str(changes.get("density")))
        if exercise and changes.get("family", self.family) == CUSTOM and self._has_starter():
            changes = {"typed": {"x": exercise.values}, **changes}
        if "family" in changes and not self._has_starter():
            cells = {cell for _, column in self.typed.columns for cell in column}
            if not cells <= {0, 1, None}:  # tosses of a coin suit no other family
                changes = {"typed": self.typed, **changes}
            elif self.source == "typed" and changes["family"] != self.family:
                changes = {"x": "", **changes}  # The column goes with its values.
        family = FAMILIES.get(str(changes.get("family")))
        if _from_totals(self) and "family" in changes and not (family and family.totals):
            changes = {"source": "typed", **changes}
        return super().changed(changes, fit=fit)


def guess_scale(parameter: Parameter, label: str = "") -> Scale:
    """The scene gives the slider a span that suits the data."""
    low, high = np.clip(parameter.limits, 1e-60 if parameter.is_scale else -1e60, 1e60).tolist()
    return Scale(parameter.usual, (low, high), log=parameter.is_scale, label=label)


class GuessSettings(FitSettings):
    parameter = parameter_choice()
    guess = AutoNumber(
        None,
        lambda s: f"Your guess of {s.model.parameters[s.index].symbol}",
        "A value of the parameter to try. The likelihood is maximized over any other parameter.",
        lambda s: guess_scale(s.model.parameters[s.index]),
        follows=("family", "parameters", "density", "parameter", "x", *ORIGIN),
    )
