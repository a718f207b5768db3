"""The table of families. A new family is one class and one entry here."""

from estimgui.stats.families.base import ExactMoments, Family, Parameter, Theta
from estimgui.stats.families.cauchy import Cauchy
from estimgui.stats.families.counts import Bernoulli, Poisson
from estimgui.stats.families.location_scale import Laplace, Normal
from estimgui.stats.families.positive import Exponential, Gamma, Uniform

__all__ = ["FAMILIES", "ExactMoments", "Family", "Parameter", "Theta"]

FAMILIES: dict[str, Family] = {
    family.key: family
    for family in (
        Bernoulli(),
        Poisson(),
        Exponential(),
        Normal(),
        Uniform(),
        Gamma(),
        Laplace(),
        Cauchy(),
    )
}
