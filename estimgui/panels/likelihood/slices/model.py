"""One table of probabilities, P(k | p), read along k and along p."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estimgui.model.fields import Integer, Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.view import Preset, Result, View
from estimgui.stats.arrays import Floats
from estimgui.stats.families.counts import binomial_log_probability

PROBABILITIES = np.linspace(0, 1, 101)


class SliceSettings(Settings):
    n = Integer(10, "Tosses n", "How many times the coin is tossed.", Scale((1, 60), (1, 200)))
    k = Integer(
        lambda s: round(0.7 * s.n),
        "Number of heads k",
        "The data. With k fixed, the formula is a likelihood.",
        lambda s: Scale((0, s.n)),
    )
    p = Number(
        0.4, "Probability of heads p", "With p fixed, the formula is a distribution.", Scale((0, 1))
    )


@dataclass(frozen=True)
class SliceResult(Result):
    """`surface` has a row for each k and a column for each of PROBABILITIES."""

    surface: Floats
    distribution: Floats
    area: float


def _binomial(k: Floats, n: int, p: float | Floats) -> Floats:
    return np.exp(binomial_log_probability(k, n, p))


@lru_cache(maxsize=2)
def _surface(n: int) -> Floats:
    return _binomial(np.arange(n + 1.0)[:, None], n, PROBABILITIES)


def compute(settings: SliceSettings, sample: Sample) -> SliceResult:
    n = settings.n
    distribution = _binomial(np.arange(n + 1.0), n, settings.p)
    total, area = float(distribution.sum()), 1 / (n + 1)
    quantities = {"probability": distribution[settings.k], "sum_over_k": total, "area_over_p": area}
    return SliceResult(_surface(n), distribution, area, quantities=quantities)


VIEW = View(
    "slices",
    "Binomial likelihood",
    "Is a likelihood a probability distribution?",
    SliceSettings,
    compute,
    [
        Preset("ten-slices", "7 heads in 10 tosses"),
        Preset("one-toss", "A single toss", {"n": 1, "k": 1}),
        Preset("fifty-tosses", "35 heads in 50", {"n": 50, "k": 35, "p": 0.6}),
    ],
)
