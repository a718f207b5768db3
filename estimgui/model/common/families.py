"""The settings of any view that draws samples from a family.

Inherit `FamilySettings`, and declare these four:

    family = family_choice("normal")
    density, parameters, support = typed_family_settings()
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from estimgui.formulas import ranges
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.fields import Choice, Scale, Vector
from estimgui.model.formula import Formula
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes, Settings
from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES, Family, Parameter, Theta
from estimgui.stats.families.counts import Poisson
from estimgui.stats.families.typed.family import TypedFamily, typed_family
from estimgui.stats.families.typed.library import BY_DENSITY, EXERCISES
from estimgui.stats.sampling.populations import FamilyPopulation
from estimgui.text.messages import Notice
from estimgui.text.numbers import show
from estimgui.text.sentences import capitalized

When = Callable[[Any], bool] | None
CUSTOM = "custom"
TYPED_KEYS = ("density", "parameters", "support")


def is_typed_family(settings: Any) -> bool:
    """A typed family's three boxes need the room of some other controls."""
    return bool(settings.family == CUSTOM)


class FamilySettings(Settings):
    @property
    def model(self: Any) -> Family:
        """Cheap, and safe while the typed texts do not yet agree with each other."""
        if is_typed_family(self):
            return typed_family(self.density, self.parameters, self.support)
        return FAMILIES[self.family]

    @property
    def index(self: Any) -> int:
        """The place of the chosen parameter, where a view declares `parameter_choice`."""
        return [each.key for each in self.model.parameters].index(self.parameter)

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        """An example of a density brings its parameters and support."""
        if exercise := BY_DENSITY.get(str(changes.get("density"))):
            changes = {**exercise.written._asdict(), **changes}
        return super().changed(changes, fit=fit)


NO_CRAMER_RAO_BOUND = Notice(
    "no_bound",
    "There is no Cramér–Rao bound: the possible values depend on the parameter, or the "
    "density is not smooth.",
)


def parameter_name(parameter: Parameter) -> str:
    return f"{capitalized(parameter.label)} {parameter.symbol}"


def family_choice(
    default: str, families: Iterable[Family] = FAMILIES.values(), when: When = None
) -> Choice:
    options = {family.key: capitalized(family.label) for family in families}
    options |= {CUSTOM: "Type your own…"}
    return Choice(default, "Family", "The kind of distribution.", options, when=when)


def typed_family_settings(
    when: When = None, exercise: str = "weibull"
) -> tuple[Formula, Formula, Formula]:
    """`density`, `parameters` and `support`, which apply when the family is `custom`."""
    written = EXERCISES[exercise].written

    def applies(settings: Any) -> bool:
        return settings.family == CUSTOM and (when is None or when(settings))

    def names(settings: Any) -> Vocabulary:
        # Other letters are accepted, so that a formula can be typed before its parameters are.
        listed = (each.name for each in ranges.read_parameters(settings.parameters))
        return Vocabulary(("x", *listed), free=ranges.MOST_PARAMETERS)

    density = Formula(
        written.density,
        "Density f(x)",
        "The density or probability of one observation x. A constant factor may be left out.",
        names,
        {each.label: each.written.density for each in EXERCISES.values()},
        when=applies,
    )
    parameters = Formula(
        written.parameters,
        "Parameters",
        "Up to four names, each with its range if it has one: mu, sigma > 0, 0 < p < 1.",
        Vocabulary(),
        syntax=ranges.read_parameters,
        latex=ranges.parameters_latex,
        when=applies,
    )
    support = Formula(
        written.support,
        "Support",
        "The values that x can take: x > 0, or 0 < x < a, or x = 0, 1, ... Empty is every number.",
        names,
        {"Positive numbers": "x > 0", "From 0 to 1": "0 < x < 1", "Counts": "x = 0, 1, ..."},
        optional=True,
        syntax=ranges.read_support,
        latex=ranges.support_latex,
        when=applies,
    )
    return density, parameters, support


def exercise_settings(key: str) -> dict[str, object]:
    """For a preset that shows one of the standard exercises."""
    return {"family": CUSTOM, **EXERCISES[key].written._asdict()}


def _first_truth(settings: Any, starts: Mapping[str, Theta]) -> tuple[float, ...]:
    exercise = BY_DENSITY.get(settings.density) if settings.family == CUSTOM else None
    if exercise and exercise.written.parameters == settings.parameters:
        return exercise.truth
    return tuple(starts.get(settings.family, settings.model.defaults))


def truth_scales(family: Family) -> list[Scale]:
    return [
        Scale(p.usual, p.simulable, log=p.is_scale, label=f"True {p.label} {p.symbol}")
        for p in family.parameters
    ]


def truth_vector(when: When = None, starts: Mapping[str, Theta] | None = None) -> Vector:
    """`starts` replaces the defaults of some families."""
    return Vector(
        lambda s: _first_truth(s, starts or {}),
        "Truth",
        "The parameters of the population that the samples come from.",
        lambda s: truth_scales(s.model),
        when=when,
        follows=("family", "parameters"),
        more=is_typed_family,
    )


def parameter_choice(when: When = None) -> Choice:
    """Which parameter a view is about, where the family has several."""
    return Choice(
        lambda s: s.model.parameters[0].key,
        "Parameter",
        "The parameter to look at. The others are estimated too.",
        lambda s: {p.key: parameter_name(p) for p in s.model.parameters},
        when=lambda s: len(s.model.parameters) > 1 and (when is None or when(s)),
        follows=("family", "parameters"),
        more=is_typed_family,
    )


def true_member(settings: Any) -> FamilyPopulation:
    """The population at `truth`, for a view that estimates from its samples."""
    settings.model.check_estimable(settings.truth)
    return FamilyPopulation(settings.model, settings.truth)


def peak_notices(family: Family, x: Floats) -> list[Notice]:
    """For every view that reports the MLE of a family that may be typed."""
    if not isinstance(family, TypedFamily):
        return []
    notices, found = [], family.maxima(x)
    if len(found.peaks) > 1:
        text = (
            f"The likelihood has at least {len(found.peaks)} local maxima. The MLE is the highest "
            "that was found; the standard errors and intervals describe only that peak."
        )
        notices.append(Notice("several_maxima", text))
    if found.rises_elsewhere:
        text = (
            "The estimate shown is only a local maximum: the likelihood is higher towards an end "
            "of the parameters' ranges, where it has no maximum."
        )
        notices.append(Notice("local_maximum", text))
    return notices


def overdispersion_notices(source: str, family: Family, sample: Sample) -> list[Notice]:
    """For every view that gives a Poisson model's intervals for observed counts."""
    if not isinstance(family, Poisson) or source == "simulated" or (n := len(sample)) < 2:
        return []
    mean, variance = sample["x"].mean(), sample["x"].var(ddof=1)
    if variance <= mean * max(1.2, 1 + 3 * math.sqrt(2 / (n - 1))):
        return []
    text = (
        f"This column has {show(variance / mean, 2)} times the variance that a Poisson model "
        "expects, so the intervals may be too narrow."
    )
    return [Notice("overdispersed", text)]
