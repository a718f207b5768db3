"""The settings of any view that draws samples from a family."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from estimgui.model.fields import Choice, Scale, Vector
from estimgui.stats.families import FAMILIES, Family, Parameter, Theta
from estimgui.text.sentences import capitalized

When = Callable[[Any], bool] | None


def parameter_name(parameter: Parameter) -> str:
    return f"{capitalized(parameter.label)} {parameter.symbol}"


def family_choice(
    default: str, families: Iterable[Family] = FAMILIES.values(), when: When = None
) -> Choice:
    options = {family.key: capitalized(family.label) for family in families}
    return Choice(default, "Family", "The kind of distribution.", options, when=when)


def truth_vector(when: When = None, starts: Mapping[str, Theta] | None = None) -> Vector:
    """`starts` replaces the defaults of some families."""
    return Vector(
        lambda s: tuple((starts or {}).get(s.family, FAMILIES[s.family].defaults)),
        "Truth",
        "The parameters of the population that the samples come from.",
        lambda s: [
            Scale(p.usual, p.simulable, log=p.is_scale, label=f"True {p.label} {p.symbol}")
            for p in FAMILIES[s.family].parameters
        ],
        when=when,
        follows=("family",),
    )


def parameter_choice(when: When = None) -> Choice:
    """Which parameter a view is about, where the family has two."""
    return Choice(
        lambda s: FAMILIES[s.family].parameters[0].key,
        "Parameter",
        "The parameter to look at. The other one is estimated too.",
        lambda s: {p.key: parameter_name(p) for p in FAMILIES[s.family].parameters},
        when=lambda s: len(FAMILIES[s.family].parameters) > 1 and (when is None or when(s)),
        follows=("family",),
    )


def parameter_index(family: str, parameter: str) -> int:
    return [p.key for p in FAMILIES[family].parameters].index(parameter)
