"""The plane of the two slopes, beside their paths."""

from functools import lru_cache

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.shrinkage.common import charts
from estimgui.panels.shrinkage.common.compute import ShrinkageFit
from estimgui.panels.shrinkage.contours.findings import choose_findings
from estimgui.panels.shrinkage.contours.model import TwoSlopeResult, TwoSlopeSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import (
    Area,
    Axis,
    Chart,
    Curve,
    Handle,
    Mark,
    Points,
    Role,
    Rule,
    Text,
    Weight,
)
from estimgui.scene.ranges import round_step
from estimgui.scene.scene import Action, Scene, headline, row
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.coefficient_priors import PenalisedQuadratic
from estimgui.text.numbers import show

# A normal density has these contours 1 and 2 SDs from its peak.
_DROPS = np.array([1.0, 4.0])


def draw(settings: TwoSlopeSettings, sample: Sample, result: TwoSlopeResult) -> Scene:
    fit, shrinks = result.fit, settings.slope_prior.shrinks
    units = charts.per_sd(settings)
    method = settings.slope_prior.method
    headlines = [
        headline(result, "map_slopes", "MAP", write=_pair, note=method + units, role="estimate"),
        headline(result, "ols_slopes", "OLS", write=_pair, note="no prior" + units, role="data"),
        charts.penalty_headline(settings, result),
        charts.distance_headline(result, fit),
    ]
    plane = _plane(settings, result)
    switch = "Show all contours" if settings.touching else "Show where contours touch"
    return Scene(
        row(plane, charts.paths_chart(settings, fit), weights=[2.1, 1]) if shrinks else plane,
        headlines,
        choose_findings(settings, result),
        actions=[Action(switch, lambda s: {"touching": not s.touching}, shrinks)],
        sliders=charts.hints(settings, fit),
    )


def _pair(slopes: Floats | None) -> str:
    return show(None) if slopes is None else " and ".join(map(show, slopes))


@lru_cache(maxsize=4)
def _outlines(quadratic: PenalisedQuadratic, sigma: float) -> Floats:
    return quadratic.contours(_DROPS * sigma**2)


def _contour_curves(outlines: Floats, role: Role, label: str) -> list[Mark]:
    """The outer of two is thin."""
    weights: tuple[Weight, ...] = ("normal", "thin")
    return [
        Curve(*outline.T, role=role, label=label, weight=weight, line="solid", fit=False)
        for outline, weight in zip(outlines, weights, strict=False)
    ]


def _contours(settings: TwoSlopeSettings, result: TwoSlopeResult) -> list[Mark]:
    fit, marks = result.fit, []
    quadratics: list[tuple[PenalisedQuadratic | None, Role, str]] = [
        (result.prior, "prior", "Prior"),
        (result.likelihood, "data", "Likelihood"),
    ]
    is_touching = settings.touching and settings.slope_prior.shrinks
    for quadratic, role, label in quadratics:
        if quadratic and not is_touching:
            marks += _contour_curves(_outlines(quadratic, fit.sigma), role, label)
        elif quadratic and fit.slopes is not None and (rise := quadratic.rise_to(fit.slopes)):
            marks += as_answer(_contour_curves(quadratic.contours(np.array([rise])), role, label))
    if result.posterior and not is_touching:
        outlines = _outlines(result.posterior, fit.sigma)
        marks += [
            Area(*outline.T, label="Posterior", fit=False, answer=True) for outline in outlines
        ]
    return marks


def _plane(settings: TwoSlopeSettings, result: TwoSlopeResult) -> Chart:
    fit = result.fit
    marks: list[Mark] = [
        Rule(x=0, role="muted", weight="thin"),
        Rule(y=0, role="muted", weight="thin"),
        *_contours(settings, result),
    ]
    if settings.slope_prior.shrinks:
        marks.append(Curve(*fit.path.T, line="dot", answer=True))
    if fit.ols is not None:
        marks.append(Points(*fit.ols, label="OLS", shape="square", size=10))
    if fit.truth is not None:

        def move_truth(x: float, y: float) -> Changes:
            return {"truth": (np.array([x, y]) / fit.problem.units).tolist()}

        across, up = fit.truth.tolist()
        marks.append(Text(across, up, "Truth", "right", role="truth"))
        marks.append(Handle("Truth", across, up, move_truth, role="truth"))
    if settings.slope_prior.selects and not settings.touching and result.posterior_mean is not None:
        marks.append(
            Points(
                *result.posterior_mean,
                role="estimate",
                label="Mean",
                shape="cross",
                size=9,
                answer=True,
            )
        )
    if fit.slopes is not None and settings.slope_prior.shrinks:
        across, up = fit.slopes.tolist()
        marks.append(Text(across, up, "MAP", "left", role="estimate", answer=True))
        marks.append(
            Handle(
                "MAP",
                across,
                up,
                lambda x, y: _nearest(fit, x, y),
                role="estimate",
                answer=True,
            )
        )
    axes = (
        Axis(f"Slope of {name}{charts.per_sd(settings)}", include=ends)
        for name, ends in zip(fit.names, _plot_limits(result).T.tolist(), strict=True)
    )
    return Chart(
        "contours",
        "The two slopes",
        next(axes),
        next(axes),
        marks,
        equal=True,
        hint="Drag the MAP along its path" if settings.slope_prior.shrinks else "",
    )


def _plot_limits(result: TwoSlopeResult) -> Floats:
    """A square round zero, the path and the likelihood. The prior may run off its edge."""
    fit = result.fit
    points = np.vstack([np.zeros(2), result.likelihood.minimum, fit.path])
    size = float(np.abs(points).max()) or 1.0
    if fit.ols is not None:
        points = np.vstack([points, _outlines(result.likelihood, fit.sigma)[-1]])
    low = np.minimum(points.min(axis=0) - 0.05 * size, -0.4 * size)
    high = np.maximum(points.max(axis=0) + 0.05 * size, 0.4 * size)
    step = round_step((high - low).max() / 10)
    low, high = np.floor(low / step), np.ceil(high / step)
    spare = (high - low).max() - (high - low)
    return np.array([(low - spare // 2) * step, (high + spare - spare // 2) * step])


def _nearest(fit: ShrinkageFit, x: float, y: float) -> Changes:
    """The penalty whose MAP is closest to the pointer."""
    starts, steps = fit.path[:-1], np.diff(fit.path, axis=0)
    offsets, squares = np.array([x, y]) - starts, np.sum(steps**2, axis=1)
    shares = np.clip(np.sum(offsets * steps, axis=1) / np.where(squares > 0, squares, 1), 0, 1)
    best = int(np.argmin(np.sum((offsets - shares[:, None] * steps) ** 2, axis=1)))
    penalty = np.interp(shares[best], [0, 1], fit.penalties[best : best + 2])
    return {"penalty": float(f"{penalty:.3g}")}
