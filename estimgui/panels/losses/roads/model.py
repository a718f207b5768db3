"""One line, found three separate ways."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import AutoNumber, Integer, Number, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN
from estimgui.model.view import Preset, Result, View
from estimgui.panels.losses.common.compute import coefficients, fitted, require_usable_rows
from estimgui.panels.losses.common.settings import LossesSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions, Trajectory, descend
from estimgui.stats.optimization.problems import Problem, line_problem
from estimgui.stats.regression.glm import IDENTITY, fit_glm
from estimgui.stats.regression.least_squares import Line, deviations
from estimgui.text.precision import without_residue

LAST_STEP, MOST_STEPS = 60, 2000


class FittingMethodsSettings(LossesSettings):
    steps = Integer(
        3,
        "Descent steps",
        "How many updates descent has made.",
        Scale((0, LAST_STEP), (0, MOST_STEPS)),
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
        "The spread of the normal noise in the likelihood. At first, its MLE.",
        Scale((1, 100), (1e-40, 1e40), log=True),
        follows=(*ORIGIN, "y"),
    )


@dataclass(frozen=True)
class DirectFits:
    """What depends on the data alone."""

    problem: Problem
    closed_form: Line | None
    most_likely: Line | None


@dataclass(frozen=True)
class FittingMethodsResult(Result):
    direct: DirectFits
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
    return Line(
        without_residue(float(y.mean() + unit * found[0]), unit, 1e-14), float(unit * found[1])
    )


def _direct_fits(sample: Sample) -> DirectFits:
    x, y = sample["x"], sample["y"]
    problem = line_problem(x, y, (sample.name("x"), sample.name("y")), standardize=True)
    closed_form = fitted("normal", sample).line
    return DirectFits(problem, closed_form, _most_likely(x, y) if closed_form else None)


_known: Memo[DirectFits] = Memo(1)


def compute(settings: FittingMethodsSettings, sample: Sample) -> FittingMethodsResult:
    require_usable_rows(sample)
    direct, fit = _known.get(sample, lambda: _direct_fits(sample)), fitted("normal", sample)
    surface = direct.problem.surface
    flat = np.array([sample["y"].mean(), 0.0])
    path = descend(
        surface, OPTIMIZERS["plain"], OptimizerOptions(settings.rate), flat, settings.steps
    )
    descent = Line(*direct.problem.in_units(path.positions[-1]).tolist())
    sigma = settings.sigma or fit.spread
    gap = loglik = None
    closed, likeliest = direct.closed_form, direct.most_likely
    if closed:
        # A slope that is only rounding leaves no distance to take a share of.
        is_flat = abs(closed.slope) * np.ptp(sample["x"]) <= 1e-11 * np.abs(sample["y"]).max()
        gap = 0.0 if is_flat else abs(1 - descent.slope / closed.slope)
        if is_flat:
            closed, descent = Line(closed.intercept, 0.0), Line(descent.intercept, 0.0)
            likeliest = likeliest and Line(likeliest.intercept, 0.0)
        if sigma and fit.mean_loss is not None:
            loglik = float(log_likelihood(np.array(fit.mean_loss), len(sample), sigma))
    quantities = {
        "closed_form": coefficients(closed),
        "descent": coefficients(descent),
        "maximum_likelihood": coefficients(likeliest),
        "gap": gap,
        "max_loglik": loglik,
    }
    return FittingMethodsResult(
        direct, path, descent, sigma, gap, quantities=quantities, notices=fit.notices
    )


PRESETS = [
    Preset("roads", "After three steps"),
    Preset("roads_meet", "After descent converges", {"steps": LAST_STEP}),
    Preset("roads_hours", "Five study times", {"source": "typed", "steps": LAST_STEP}),
    Preset("roads_sigma", "A wrong σ", {"sigma": 20, "steps": LAST_STEP}),
]
VIEW = View(
    "roads",
    "Fitting methods",
    "Do three different methods find the same line?",
    FittingMethodsSettings,
    compute,
    PRESETS,
)
