"""The log-likelihood over both parameters of a family."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import family_choice
from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import AutoVector, Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN
from estimgui.model.view import Preset, Result, View
from estimgui.panels.likelihood.common.compute import (
    fit_notices,
    fit_quantities,
    fitted,
    grid_across,
    plot_range,
    rounded_near,
    unfitted,
)
from estimgui.panels.likelihood.common.settings import FitSettings, guess_scale
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families import FAMILIES
from estimgui.stats.inference.likelihood import LikelihoodFit, inverse, profile_point

CELLS = 56


class ContourSettings(FitSettings):
    family = family_choice("gamma", [f for f in FAMILIES.values() if len(f.parameters) == 2])
    guess = AutoVector(
        None,
        "Your guess",
        "The pair of parameters to try.",
        lambda s: [guess_scale(p, f"Your {p.label} {p.symbol}") for p in s.model.parameters],
        follows=("family", "x", *ORIGIN),
    )
    profiles = Toggle(
        False,
        "Show the profiles",
        "For each parameter, the log-likelihood maximized over the other parameter.",
    )
    level = level_setting(more=True)


@dataclass(frozen=True)
class ProfileLikelihood:
    """`path` has both parameters along the profile; `drops` are measured from the peak."""

    path: tuple[Floats, ...]
    drops: Floats


@dataclass(frozen=True)
class LikelihoodGrid:
    """`drops[row, column]` is at `axes[1][row]`, `axes[0][column]`."""

    spans: tuple[Span, ...]
    axes: tuple[Floats, ...]
    drops: Floats


@dataclass(frozen=True)
class ContourResult(Result):
    fit: LikelihoodFit
    grid: LikelihoodGrid
    theta: tuple[float, ...]
    loglik: float
    cutoff: float
    ellipse: Floats | None
    correlation: float | None
    profiles: tuple[ProfileLikelihood, ...]
    slices: tuple[Floats, ...]


def _grid(fit: LikelihoodFit, spans: tuple[Span, ...]) -> LikelihoodGrid:
    # A scale of exactly 0 has no likelihood, so an axis that starts there starts just above it.
    across, up = (np.linspace(low or 1e-4 * high, high, CELLS) for low, high in spans)
    return LikelihoodGrid(spans, (across, up), fit.top - fit.height(across, up[:, None]))


def _profiles(fit: LikelihoodFit, spans: tuple[Span, ...]) -> tuple[ProfileLikelihood, ...]:
    paths = [profile_point(fit.surface, i, grid_across(fit, i, spans[i])) for i in (0, 1)]
    return tuple(ProfileLikelihood(path, fit.top - fit.height(*path)) for path in paths)


def _ellipse(fit: LikelihoodFit, covariance: Floats, cutoff: float) -> Floats:
    """Where the quadratic approximation has fallen by `cutoff`; a row for each parameter."""
    angles = np.linspace(0, 2 * np.pi, 65)
    errors = np.sqrt(covariance.diagonal())
    lag = math.acos(covariance[0, 1] / errors.prod())
    circle = np.array([np.cos(angles), np.cos(angles - lag)])
    return np.asarray(np.array(fit.mle)[:, None] + math.sqrt(2 * cutoff) * errors[:, None] * circle)


_grids: Memo[LikelihoodGrid] = Memo()
_profile_pairs: Memo[tuple[ProfileLikelihood, ...]] = Memo()


def compute(settings: ContourSettings, sample: Sample) -> Result:
    if (fit := fitted(settings, sample)) is None:
        return unfitted(settings, sample, ["guess", "loglik", "correlation"])
    cutoff = -math.log1p(-settings.level)  # half the quantile of χ² on two degrees of freedom
    theta = settings.guess or (
        rounded_near(fit, 0, fit.reach(0, 0.4 * fit.copies)[1]),
        rounded_near(fit, 1, fit.reach(1, 0.1 * fit.copies)[0]),
    )
    spans = tuple(plot_range(fit, i, max(4.5, 1.3 * cutoff), theta[i]) for i in (0, 1))
    profiles: tuple[ProfileLikelihood, ...] = ()
    slices: tuple[Floats, ...] = ()
    if settings.profiles:
        profiles = _profile_pairs.get((fit, spans), lambda: _profiles(fit, spans))
        slices = (
            fit.top - fit.height(profiles[0].path[0], theta[1]),
            fit.top - fit.height(theta[0], profiles[1].path[1]),
        )
    covariance = fit.covariance
    if fit.observed is None and fit.expected is not None:
        covariance = inverse(fit.expected)
    correlation = None
    if covariance is not None:
        correlation = float(covariance[0, 1] / np.sqrt(covariance.diagonal()).prod())
    loglik = float(fit.height(*theta))
    quantities = {"guess": theta, "loglik": loglik, "correlation": correlation}
    return ContourResult(
        fit,
        _grids.get((fit, spans), lambda: _grid(fit, spans)),
        theta,
        loglik,
        cutoff,
        None if covariance is None else _ellipse(fit, covariance, cutoff),
        correlation,
        profiles,
        slices,
        quantities=fit_quantities(fit) | quantities,
        notices=fit_notices(fit),
    )


VIEW = View(
    "contours",
    "Two parameters",
    "Which pairs of parameter values fit the data?",
    ContourSettings,
    compute,
    [
        Preset("ridge", "Gamma: a ridge"),
        Preset("profiles", "ProfileLikelihood likelihoods", {"profiles": True}),
        Preset("hill", "Normal: no ridge", {"family": "normal"}),
        Preset("ellipse", "A large sample: an ellipse", {"family": "normal", "copies": 30}),
        Preset("creases", "Laplace: contours with corners", {"family": "laplace"}),
    ],
)
