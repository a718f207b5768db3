"""One line, found three separate ways."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import AutoNumber, Integer, Number, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN
from estimgui.model.view import Preset, Result, View
from estimgui.panels.losses.common.settings import PairSettings, coefficients, fitted, require_pairs
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions, Trajectory, descend
from estimgui.stats.optimization.problems import Problem, line_problem
from estimgui.stats.regression.glm import IDENTITY, fit_glm
from estimgui.stats.regression.least_squares import Line, deviations

LAST_STEP = 60


class RoadsSettings(PairSettings):
    steps = Integer(
        3, "Descent steps", "How many updates descent has made.", Scale((0, LAST_STEP), (0, 2000))
    )
    rate = Number(
        0.1,
        "Learning rate η",
        "Descent works on the standardised predictor, where any rate below 1 converges.",
        Scale((0.01, 0.99), (1e-6, 0.999), log=True, why="from 1 up it does not converge"),
    )
    sigma = AutoNumber(
        None,
        "Assumed noise SD σ",
        "The spread of the normal noise in the likelihood. At first, the most likely one.",
        Scale((1, 100), (1e-40, 1e40), log=True),
        follows=(*ORIGIN, "y"),
    )


@dataclass(frozen=True)
class Roads:
    """What depends on the data alone."""

    problem: Problem
    closed_form: Line | None
    most_likely: Line | None


@dataclass(frozen=True)
class RoadsResult(Result):
    roads: Roads
    path: Trajectory
    descent: Line
    sigma: float | None
    gap: float | None
    """How far descent still is from the closed form, as a share of where it began."""


def log_likelihood(mse: Floats, n: int, sigma: float) -> Floats:
    """The sum of n normal log densities depends on a line only through its mean squared error."""
    return -n * (mse / (2 * sigma**2) + math.log(sigma * math.sqrt(2 * math.pi)))


def _most_likely(x: Floats, y: Floats) -> Line:
    """Newton's method on the normal log-likelihood, from a flat line."""
    unit = float(deviations(y).std()) or 1.0
    found = fit_glm(IDENTITY, x[:, None], deviations(y) / unit)
    assert found is not None, "squared error has a minimum whenever x varies"
    return Line(float(y.mean() + unit * found[0]), float(unit * found[1]))


def _roads(sample: Sample) -> Roads:
    x, y = sample["x"], sample["y"]
    problem = line_problem(x, y, (sample.name("x"), sample.name("y")), standardize=True)
    closed_form = fitted("normal", sample).line
    return Roads(problem, closed_form, _most_likely(x, y) if closed_form else None)


_known: Memo[Roads] = Memo(1)


def compute(settings: RoadsSettings, sample: Sample) -> RoadsResult:
    require_pairs(sample)
    roads, fit = _known.get(sample, lambda: _roads(sample)), fitted("normal", sample)
    surface = roads.problem.surface
    flat = np.array([sample["y"].mean(), 0.0])
    path = descend(
        surface, OPTIMIZERS["plain"], OptimizerOptions(settings.rate), flat, settings.steps
    )
    descent = Line(*roads.problem.in_units(path.positions[-1]).tolist())
    sigma = settings.sigma or fit.spread
    gap = loglik = None
    if closed := roads.closed_form:
        gap = abs(1 - descent.slope / closed.slope) if closed.slope else 0.0
        if sigma and fit.mean_loss is not None:
            loglik = float(log_likelihood(np.array(fit.mean_loss), len(sample), sigma))
    quantities = {
        "closed_form": coefficients(roads.closed_form),
        "descent": coefficients(descent),
        "maximum_likelihood": coefficients(roads.most_likely),
        "gap": gap,
        "max_loglik": loglik,
    }
    return RoadsResult(roads, path, descent, sigma, gap, quantities=quantities, notices=fit.notices)


PRESETS = [
    Preset("roads", "Descent on its way"),
    Preset("roads_meet", "All three arrive", {"steps": LAST_STEP}),
    Preset("roads_hours", "Five study times", {"source": "typed", "steps": LAST_STEP}),
    Preset("roads_sigma", "A wrong noise level", {"sigma": 20, "steps": LAST_STEP}),
]
VIEW = View(
    "roads",
    "Three roads",
    "Do three different methods find the same line?",
    RoadsSettings,
    compute,
    PRESETS,
)
