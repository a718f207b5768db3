"""The log-likelihood over both parameters of a family."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri

from estimgui.model.common.families import exercise_settings, family_choice, parameter_name
from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import AutoVector, Choice, Toggle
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
from estimgui.stats.families import FAMILIES, Parameter
from estimgui.stats.inference.likelihood import LikelihoodFit, inverse, profile_point
from estimgui.text.messages import InputError

CELLS = 56
Pair = tuple[int, int]


def _axis_choice(label: str, offered: Callable[[Any], Sequence[Parameter]]) -> Choice:
    return Choice(
        lambda s: offered(s)[0].key,
        label,
        "The parameter on this axis. The likelihood is maximized over those that are not shown.",
        lambda s: {each.key: parameter_name(each) for each in offered(s)},
        when=lambda s: len(s.model.parameters) > 2,
        follows=("family", "parameters", "across"),
    )


class ContourSettings(FitSettings):
    family = family_choice("gamma", [f for f in FAMILIES.values() if len(f.parameters) == 2])
    across = _axis_choice("Horizontal axis", lambda s: s.model.parameters)
    up = _axis_choice(
        "Vertical axis",
        lambda s: [p for p in s.model.parameters if p.key != s.across] or s.model.parameters,
    )
    guess = AutoVector(
        None,
        "Your guess",
        "The pair of parameters to try.",
        lambda s: [
            guess_scale(p, f"Your {p.label} {p.symbol}")
            for p in (s.model.parameters[i] for i in s.pair)
        ],
        follows=("family", "parameters", "density", "across", "up", "x", *ORIGIN),
    )
    profiles = Toggle(
        False,
        "Show the profiles",
        "For each parameter, the log-likelihood maximized over the other parameter.",
    )
    level = level_setting(more=True)

    @property
    def pair(self) -> tuple[int, int]:
        keys = [each.key for each in self.model.parameters]
        return keys.index(self.across), keys.index(self.up)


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
    """`pair` indexes the parameters on the axes. `theta` has those two, and `point` has all."""

    fit: LikelihoodFit
    pair: tuple[int, int]
    point: tuple[float, ...]
    grid: LikelihoodGrid
    theta: tuple[float, ...]
    loglik: float
    cutoff: float
    ellipse: Floats | None
    correlation: float | None
    profiles: tuple[ProfileLikelihood, ...]
    slices: tuple[Floats, ...]


def _point(fit: LikelihoodFit, pair: Pair, across: ArrayLike, up: ArrayLike) -> tuple[Floats, ...]:
    """Every parameter, with any that are not on the axes at their best."""
    held = dict(zip(pair, (np.asarray(across, float), np.asarray(up, float)), strict=True))
    if len(fit.mle) > 2 and fit.surface.maximise:
        return fit.surface.maximise(held)
    return held[0], held[1]


def _grid(fit: LikelihoodFit, pair: Pair, spans: tuple[Span, ...]) -> LikelihoodGrid:
    # A scale of exactly 0 has no likelihood, so an axis that starts there starts just above it.
    cells = CELLS if len(fit.mle) == 2 else CELLS // 2  # where each cell is a fit of its own
    across, up = (np.linspace(low or 1e-4 * high, high, cells) for low, high in spans)
    heights = fit.height(*_point(fit, pair, across, up[:, None]))
    return LikelihoodGrid(spans, (across, up), fit.top - heights)


def _profiles(
    fit: LikelihoodFit, pair: Pair, spans: tuple[Span, ...]
) -> tuple[ProfileLikelihood, ...]:
    paths = [
        profile_point(fit.surface, i, grid_across(fit, i, span))
        for i, span in zip(pair, spans, strict=True)
    ]
    return tuple(
        ProfileLikelihood(tuple(path[i] for i in pair), fit.top - fit.height(*path))
        for path in paths
    )


def _ellipse(centre: Sequence[float], covariance: Floats, cutoff: float) -> Floats:
    """Where the quadratic approximation has fallen by `cutoff`; a row for each parameter."""
    angles = np.linspace(0, 2 * np.pi, 65)
    errors = np.sqrt(covariance.diagonal())
    lag = math.acos(covariance[0, 1] / errors.prod())
    circle = np.array([np.cos(angles), np.cos(angles - lag)])
    return np.asarray(np.array(centre)[:, None] + math.sqrt(2 * cutoff) * errors[:, None] * circle)


_grids: Memo[LikelihoodGrid] = Memo()
_profile_pairs: Memo[tuple[ProfileLikelihood, ...]] = Memo()


def compute(settings: ContourSettings, sample: Sample) -> Result:
    if len(settings.model.parameters) < 2:
        raise InputError("This view needs two or more parameters; add one, or choose another view.")
    if (fit := fitted(settings, sample)) is None:
        return unfitted(settings, sample, ["guess", "loglik", "correlation"])
    first, second = pair = settings.pair
    cutoff = float(chdtri(sum(map(fit.family.drop_freedom, pair)), 1 - settings.level)) / 2
    theta = settings.guess or (
        rounded_near(fit, first, fit.reach(first, 0.4 * fit.copies)[1]),
        rounded_near(fit, second, fit.reach(second, 0.1 * fit.copies)[0]),
    )
    spans = tuple(
        plot_range(fit, i, max(4.5, 1.3 * cutoff), at) for i, at in zip(pair, theta, strict=True)
    )
    profiles: tuple[ProfileLikelihood, ...] = ()
    slices: tuple[Floats, ...] = ()
    if settings.profiles:
        profiles = _profile_pairs.get((fit, pair, spans), lambda: _profiles(fit, pair, spans))
        slices = (
            fit.top - fit.height(*_point(fit, pair, profiles[0].path[0], theta[1])),
            fit.top - fit.height(*_point(fit, pair, theta[0], profiles[1].path[1])),
        )
    covariance = fit.covariance
    if fit.observed is None and fit.expected is not None:
        covariance = inverse(fit.expected)
    correlation = None
    if covariance is not None:
        covariance = covariance[np.ix_(pair, pair)]
        correlation = float(covariance[0, 1] / np.sqrt(covariance.diagonal()).prod())
    point = tuple(float(each) for each in _point(fit, pair, theta[0], theta[1]))
    loglik = float(fit.height(*point))
    quantities = {"guess": theta, "loglik": loglik, "correlation": correlation}
    return ContourResult(
        fit,
        pair,
        point,
        _grids.get((fit, pair, spans), lambda: _grid(fit, pair, spans)),
        theta,
        loglik,
        cutoff,
        None if covariance is None else _ellipse([fit.mle[i] for i in pair], covariance, cutoff),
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
        Preset("profiles", "Profile likelihoods", {"profiles": True}),
        Preset("hill", "Normal: no ridge", {"family": "normal"}),
        Preset("ellipse", "A large sample: an ellipse", {"family": "normal", "copies": 30}),
        Preset("typed_contours", "Typed: Weibull", exercise_settings("weibull")),
        Preset("creases", "Laplace: contours with corners", {"family": "laplace"}),
    ],
)
