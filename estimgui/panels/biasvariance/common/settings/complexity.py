"""The kinds of fit, each with the one setting that makes it more or less flexible."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from estimgui.model.fields import Choice, Integer, Number, Scale
from estimgui.panels.biasvariance.common.settings.population import CurveSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.smoothing.neighbours import nearest_neighbours
from estimgui.stats.smoothing.smoothers import (
    Smoothers,
    polynomials,
    ridge_polynomials,
    stopped_polynomials,
)
from estimgui.text.numbers import count, show

SHRUNK_DEGREE = 12
PENALTIES = (1e-6, 100.0)
MOST_STEPS = 10**5


def log_spaced_integers(low: int, high: int, about: int) -> Floats:
    """Whole numbers spread evenly on a log axis."""
    return np.unique(np.geomspace(low, high, about).round())


@dataclass(frozen=True, eq=False)
class Complexity:
    key: str
    axis: str
    noun: str
    fit: Callable[[Floats, Floats], Smoothers]
    candidates: Callable[[int, int], Floats]
    """The levels to compare, from the number of points and the highest degree on offer."""
    phrase: Callable[[float], str]
    needs: Callable[[float], str] = lambda level: "points"
    log: bool = True
    adds_flexibility: bool = False
    """Whether a higher level is more flexible."""
    whole: bool = True

    def setting(self, levels: Floats, index: int | None) -> float | None:
        """One of the levels, as its setting holds it."""
        return None if index is None else (int if self.whole else float)(levels[index])


DEGREE = Complexity(
    "degree",
    "Polynomial degree",
    "degree",
    polynomials,
    lambda n, top: np.arange(1.0, top + 1),
    lambda level: f"degree {level:.0f}",
    lambda level: f"{level + 1:.0f} different x values to fit to",
    log=False,
    adds_flexibility=True,
)
PENALTY = Complexity(
    "penalty",
    "Ridge penalty λ (less flexible →)",
    "λ",
    partial(ridge_polynomials, degree=SHRUNK_DEGREE),
    lambda n, top: np.geomspace(*PENALTIES, 33),
    lambda level: f"λ = {show(level, 2)}",
    whole=False,
)
NEIGHBOURS = Complexity(
    "neighbours",
    "Neighbours k (less flexible →)",
    "k",
    nearest_neighbours,
    lambda n, top: np.union1d(log_spaced_integers(1, n, 20), np.arange(1, min(n, 12))),
    lambda level: count(int(level), "neighbour"),
    lambda level: f"{level:,.0f} points to fit to",
)
STEPS = Complexity(
    "steps",
    "Steps of gradient descent",
    "number of steps",
    partial(stopped_polynomials, degree=SHRUNK_DEGREE),
    lambda n, top: log_spaced_integers(1, MOST_STEPS, 31),
    lambda level: count(int(level), "step"),
    adds_flexibility=True,
)
COMPLEXITIES = {"polynomial": DEGREE, "ridge": PENALTY, "knn": NEIGHBOURS}
MODELS = {
    "polynomial": "Polynomial",
    "ridge": f"Ridge, degree {SHRUNK_DEGREE}",
    "knn": "Nearest neighbours",
}


def model_setting(options: Mapping[str, str]) -> Choice:
    return Choice("polynomial", "Model", "The kind of curve to fit.", options)


class ComplexitySettings(CurveSettings):
    first_degree, top_degree = 3, 9

    model = model_setting(MODELS)
    degree = Integer(
        lambda s: s.first_degree,
        "Degree",
        "The highest power of x. A higher degree can bend more.",
        lambda s: Scale((1, s.top_degree), limits=(0, 20)),
        when=lambda s: s.model == "polynomial",
    )
    penalty = Number(
        0.01,
        "Ridge penalty λ",
        "The penalty on large coefficients. A higher penalty gives a less flexible curve.",
        Scale(PENALTIES, limits=(1e-10, 1e8), log=True),
        when=lambda s: s.model == "ridge",
    )
    neighbours = Integer(
        3,
        "Neighbours k",
        "How many of the nearest points to average.",
        Scale((1, 20), limits=(1, 1_000_000), log=True),
        when=lambda s: s.model == "knn",
    )

    @property
    def complexity(self) -> Complexity:
        return COMPLEXITIES[self.model]

    @property
    def level(self) -> float:
        return float(self.values()[self.complexity.key])

    def fit(self, x: Floats) -> Smoothers:
        """The chosen model alone."""
        return self.complexity.fit(x, np.array([self.level]))

    def candidates(self, n: int) -> Floats:
        """The usual levels, and every degree up to a higher one that was typed."""
        return self.complexity.candidates(n, max(self.top_degree, self.degree))


def lowest(errors: Floats) -> int | None:
    """The first level with the least error, if any is defined."""
    return None if np.isnan(errors).all() else int(np.nanargmin(errors))
