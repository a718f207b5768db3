"""A generalised linear model on several columns, with its deviance and standard errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from estimgui.stats import special
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.families.counts import Bernoulli, Counts, Poisson
from estimgui.stats.progress import report
from estimgui.stats.regression.glm import LOG, LOGIT, Link, fit_glm
from estimgui.stats.regression.inference import Inference
from estimgui.stats.regression.least_squares import fit_least_squares
from estimgui.text.messages import Notice

_PLAIN_STEPS = 12
_LARGEST_PLAIN_ETA = 30


@dataclass(frozen=True)
class OutcomeModel:
    """A family with its canonical link. The keys of `OUTCOME_MODELS` are those of the families."""

    label: str
    family: Counts
    link: Link
    deviance_per_loss: float
    mean: Callable[[Floats], Floats]
    linear: Callable[[float], float]
    """The inverse of `mean`."""
    quantile: Callable[[Floats, Floats], Floats]
    """From probabilities and small means to outcomes."""
    is_binary: bool

    def deviance(self, y: Floats, eta: Floats, times: Ints | int = 1) -> float:
        return max(0.0, self.deviance_per_loss * float(np.sum(times * self.link.loss(y, eta))))


def _exp(eta: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(eta)


def _poisson_quantile(u: Floats, mean: Floats) -> Floats:
    return np.asarray(np.ceil(special.pdtrik(u, mean)), dtype=float)


OUTCOME_MODELS = {
    "bernoulli": OutcomeModel(
        "Logistic (yes or no)",
        Bernoulli(),
        LOGIT,
        2.0,
        lambda eta: 1 / (1 + _exp(-eta)),
        lambda mean: float(special.logit(mean)),
        lambda u, mean: (u < mean).astype(float),
        is_binary=True,
    ),
    "poisson": OutcomeModel(
        "Poisson (counts)",
        Poisson(),
        LOG,
        1.0,
        _exp,
        np.log,
        _poisson_quantile,
        is_binary=False,
    ),
}


@dataclass(frozen=True, eq=False)
class GeneralisedFit:
    inference: Inference
    working_coefficients: Floats
    fitted: Floats
    pearson_residuals: Floats
    deviance: float
    null_deviance: float
    aic: float

    @property
    def degrees_of_freedom(self) -> int:
        return len(self.fitted) - len(self.working_coefficients)

    @property
    def dispersion(self) -> float | None:
        """Pearson's χ² over its degrees of freedom: near 1 if the model's variance is right."""
        squares = float(self.pearson_residuals @ self.pearson_residuals)
        return squares / self.degrees_of_freedom if self.degrees_of_freedom else None

    def linear_predictor(self, columns: Floats) -> Floats:
        return self.inference.design.working(columns) @ self.working_coefficients


def fit_generalised(
    model: OutcomeModel, columns: Floats, y: Floats, names: Sequence[str]
) -> GeneralisedFit | Notice | None:
    """The fit; or why the columns cannot fix it; or None if the likelihood has no maximum."""
    linear = fit_least_squares(columns, y, names)
    if linear.obstacle:
        return linear.obstacle
    design = linear.design
    working = design.working(linear.predictors)
    found = _plain_newton(model, linear.working_root.T @ working.T, y)
    if found is not None:
        weights, root = (linear.working_root @ each for each in found)
    elif (guarded := fit_glm(model.link, working[:, 1:], y)) is not None:
        weighted = working * np.sqrt(model.family.variances(model.mean(working @ guarded)))[:, None]
        weights, root = guarded, np.linalg.inv(np.asarray(np.linalg.qr(weighted, mode="r")))
    else:
        return None
    eta = working @ weights
    mean = model.mean(eta)
    spread = np.sqrt(model.family.variances(mean))
    deviance = model.deviance(y, eta)
    outcomes, times = np.unique(y, return_counts=True)
    saturated_loglik = float(times @ model.family.log_density(outcomes, [outcomes]))
    return GeneralisedFit(
        Inference(design, design.to_user_units() @ weights, root, None),
        weights,
        mean,
        np.divide(y - mean, spread, out=np.zeros_like(y), where=spread > 0),
        deviance,
        model.deviance(outcomes, np.full_like(outcomes, model.linear(float(y.mean()))), times),
        deviance - 2 * saturated_loglik + 2 * design.size,
    )


def _plain_newton(model: OutcomeModel, basis: Floats, y: Floats) -> tuple[Floats, Floats] | None:
    """The weights of the orthonormal rows of `basis`, and a root of their covariance.

    Most fits need only these few cheap steps. None leaves the rest, such as separation, to
    `fit_glm`, whose guarded steps cost three times as much.
    """
    weights = basis.sum(axis=1) * model.link.first_guess(y)
    eta = weights @ basis
    for step_number in range(_PLAIN_STEPS):
        report(step_number / _PLAIN_STEPS)
        if np.abs(eta).max() > _LARGEST_PLAIN_ETA:
            return None
        mean = model.mean(eta)
        curvatures, axes = np.linalg.eigh((basis * model.family.variances(mean)) @ basis.T)
        if curvatures[0] <= 1e-7 * curvatures[-1]:
            return None
        root = axes / np.sqrt(curvatures)
        step = root @ (root.T @ (basis @ (y - mean)))
        weights, change = weights + step, step @ basis
        if np.abs(change).max() < 1e-8:
            return weights, root
        eta += change
    return None
