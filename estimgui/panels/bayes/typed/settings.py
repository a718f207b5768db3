"""A family with one parameter, a typed prior for it, and the data."""

from contextlib import suppress
from typing import Any

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.vocabulary import Vocabulary, spelled
from estimgui.model.common.families import (
    CUSTOM,
    FamilySettings,
    family_choice,
    truth_vector,
    typed_family_settings,
)
from estimgui.model.common.simulation import level_setting, sample_size_setting
from estimgui.model.fields import Number, Scale
from estimgui.model.formula import Formula
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    ModelRule,
    example_choice,
    is_simulated,
    typed_columns,
)
from estimgui.stats.families import FAMILIES, Family
from estimgui.stats.families.suitability import family_suits
from estimgui.stats.families.typed.library import BY_DENSITY
from estimgui.stats.sampling.draws import uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

TWO_PEAKS = "exp(-60(theta - 0.25)^2) + exp(-60(theta - 0.75)^2)"
_FOR_CHANCES = {
    "Two peaks": TWO_PEAKS,
    "Beta": "theta^(a - 1) (1 - theta)^(b - 1)",
    "Jeffreys": "1 / sqrt(theta (1 - theta))",
    "Triangle": "min(theta, 1 - theta)",
    "At least one half": "theta > 0.5",
}
_FOR_POSITIVE = {
    "Log-normal": "exp(-log(theta)^2 / 2) / theta",
    "Gamma": "theta^(a - 1) exp(-b theta)",
    "Half-Cauchy": "1 / (1 + theta^2)",
    "Flat for the logarithm": "1 / theta",
}
_FOR_ANY = {
    "Normal": "exp(-(theta - a)^2 / (2 b^2))",
    "Cauchy": "1 / (1 + theta^2)",
    "Laplace": "exp(-abs(theta))",
}
_TYPED = {"bernoulli": (1, 0, 1, 1, 0, 1, 1, 1)}


def _priors(settings: Any) -> dict[str, str]:
    limits = settings.model.parameters[0].limits
    examples = {(0.0, 1.0): _FOR_CHANCES, (0.0, float("inf")): _FOR_POSITIVE}.get(limits, _FOR_ANY)
    if {"a", "b"} & set(parameter_names(settings)):
        examples = {k: v for k, v in examples.items() if k not in ("Beta", "Gamma", "Normal")}
    return examples | {"Flat": "1"}


def parameter_names(settings: Any) -> tuple[str, ...]:
    """θ always stands for the parameter, and so does the family's own letter."""
    parameter = settings.model.parameters[0]
    own = parameter.key if settings.family == CUSTOM else spelled(parameter.symbol)
    return tuple(dict.fromkeys(("theta", own)))


def _uses(settings: Any, letter: str) -> bool:
    if settings.prior != TWO_PEAKS and letter not in parameter_names(settings):
        with suppress(FormulaError):
            return letter in FamilyFirst.prior.read(settings).names
    return False


def _constant(letter: str) -> Number:
    return Number(
        2.0,
        f"Constant {letter}",
        f"The value of {letter} in the prior.",
        Scale((0.5, 20), (-1e50, 1e50)),
        when=lambda s: _uses(s, letter),
    )


def _typed_values(settings: Any) -> dict[str, tuple[float, ...]]:
    exercise = BY_DENSITY.get(settings.density) if settings.family == CUSTOM else None
    return {"x": exercise.values if exercise else _TYPED.get(settings.family, (2, 4, 1, 3, 6))}


class FamilyFirst(FamilySettings):
    """Inherited last, it puts its controls above those for the data."""

    family = family_choice(
        "bernoulli", [each for each in FAMILIES.values() if len(each.parameters) == 1]
    )
    density, parameters, support = typed_family_settings(exercise="rayleigh")
    prior = Formula(
        lambda s: next(iter(_priors(s).values())),
        "Prior",
        "The prior density of theta. Constant factors do not matter. Letters a and b get sliders.",
        lambda s: Vocabulary(tuple(dict.fromkeys((*parameter_names(s), "a", "b")))),
        _priors,
        follows=("family",),
    )
    a = _constant("a")
    b = _constant("b")


class TypedPriorSettings(DataSettings, FamilyFirst):
    model_rule = ModelRule(
        "family",
        column="x",
        suits=lambda s, values: s.family == CUSTOM or family_suits(s.checked_model(), values),
        yes_no="bernoulli",
        counts="poisson",
        measurements="exponential",
    )
    example = example_choice("air_conditioning")
    typed = typed_columns(_typed_values, ["source"])
    x = ColumnChoice("", "Values", "The column of observations.")
    truth = truth_vector(is_simulated, {"bernoulli": (0.6,)})
    n = sample_size_setting(8, Scale((1, 300), (1, 100_000), log=True), when=is_simulated)
    level = level_setting(more=True)

    def checked_model(self) -> Family:
        if (count := len(self.model.parameters)) != 1:
            raise InputError(
                f"This family has {count} parameters, but the prior is for one; replace the "
                "others by numbers in the density, and remove them from the parameters."
            )
        return self.model

    def simulate(self) -> Table:
        self.checked_model().check_member(self.truth)
        return Table.from_columns({"x": self.model.sample(uniforms(self.seed, self.n), self.truth)})
