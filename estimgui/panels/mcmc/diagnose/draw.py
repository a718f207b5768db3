"""The four chains on the posterior, their traces, autocorrelation and histogram."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.mcmc.common.charts import (
    acceptance_headline,
    histogram_chart,
    mean_headline,
    parameter_axis,
    posterior_contours,
    start_handle,
)
from estimgui.panels.mcmc.diagnose.findings import findings_of
from estimgui.panels.mcmc.diagnose.model import STARTS, DiagnoseResult, DiagnoseSettings
from estimgui.scene.marks import SERIES, Axis, Band, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Action, Scene, headline, row, stack
from estimgui.stats.arrays import Ints
from estimgui.stats.mcmc.diagnostics import lagged_products
from estimgui.text.numbers import count, show
from estimgui.text.precision import digits_apart

_MOST_POINTS = 300
_JOINED_STEPS = 12
_LAGS = 50


def _shown_steps(result: DiagnoseResult) -> Ints:
    length = result.points.shape[2]
    return np.arange(0, length, max(1, length // _MOST_POINTS))


def _handles(result: DiagnoseResult) -> list[Mark]:
    return [
        start_handle(result.posterior, f"Start {i + 1}", key, result.points[:, i, 0], SERIES[i])
        for i, key in enumerate(STARTS)
    ]


def _chains_chart(result: DiagnoseResult) -> Chart:
    posterior = result.posterior
    marks: list[Mark] = [posterior_contours(posterior)]
    later = _shown_steps(result)[::3]
    for x, y, role in zip(*result.points, SERIES, strict=False):
        first = Curve(x[:_JOINED_STEPS], y[:_JOINED_STEPS], role=role, line="solid", weight="thin")
        marks += [first, Points(x[later], y[later], role=role, size=4)]
    marks += _handles(result)
    axes = parameter_axis(posterior, 0), parameter_axis(posterior, 1)
    return Chart("chains", "Four chains on the posterior", *axes, marks, hint="Drag the starts")


def _trace_chart(settings: DiagnoseSettings, result: DiagnoseResult) -> Chart:
    steps = _shown_steps(result)
    marks: list[Mark] = [Band([0, settings.warmup], np.inf, -np.inf, role="muted", label="Warm-up")]
    for values, role in zip(result.points[settings.index], SERIES, strict=False):
        marks.append(Curve(steps, values[steps], role=role, line="solid", weight="thin"))
    title = "Trace plot" if steps[1] == 1 else f"Trace plot (1 step in {steps[1]:,})"
    # Unlike a span, this axis can hold still while the chains are made longer.
    across = Axis("Step number", include=(0, settings.warmup + settings.draws), whole=True)
    return Chart("traces", title, across, parameter_axis(result.posterior, settings.index), marks)


def _autocorrelation_chart(settings: DiagnoseSettings, result: DiagnoseResult) -> Chart:
    marks: list[Mark] = [Rule(y=0, role="muted", weight="thin")]
    draws = result.draws[settings.index]
    lags = np.arange(min(_LAGS + 1, settings.draws))
    products = lagged_products(draws - draws.mean(axis=1, keepdims=True), len(lags))
    for moves, found, role in zip(np.ptp(draws, axis=1), products, SERIES, strict=False):
        if moves:
            marks.append(Curve(lags, found / found[0], role=role, line="solid", weight="thin"))
    symbol = settings.model.parameters[settings.index].symbol
    axes = Axis("Lag, in steps", (0, _LAGS), whole=True), Axis("Correlation", include=(-0.3, 1))
    return Chart("autocorrelation", f"Autocorrelation of {symbol}", *axes, marks)


def _r_hat(value: float | None) -> str:
    return show(value, max(4, digits_apart(value or 1, 1.05)))


def draw(settings: DiagnoseSettings, sample: Sample, result: DiagnoseResult) -> Scene:
    posterior, index = result.posterior, settings.index
    handles = _handles(result) if posterior.size == 1 else []
    histogram = histogram_chart(posterior, index, result.draws[index], handles)
    left = [histogram] if handles else [_chains_chart(result), histogram]
    right = stack(_trace_chart(settings, result), _autocorrelation_chart(settings, result))
    error = result.diagnostics[index].mean_error if result.diagnostics else 0
    headlines = [
        headline(result, "largest_r_hat", "Largest R-hat", write=_r_hat),
        headline(
            result,
            "smallest_effective_sample_size",
            "Effective sample size",
            write=lambda value: show(value, 2),
            note=f"of {count(result.draws[0].size, 'draw')}",
        ),
        mean_headline(result, posterior, index, error),
        acceptance_headline(result),
    ]
    is_moved = any(settings.values()[key] for key in STARTS)
    return Scene(
        row(stack(*left), right),
        headlines,
        findings_of(settings, result),
        main=[left[0].id, "traces"],
        actions=[Action("Spread the starts", lambda s: dict.fromkeys(STARTS), is_moved)],
    )
