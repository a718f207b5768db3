"""The estimators' sampling distributions, and their errors split into bias² and variance."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.estimators.common.charts import histograms_chart, mse_headline
from estimgui.panels.estimators.common.compute import EstimatorPerformance
from estimgui.panels.estimators.compare.findings import findings_of
from estimgui.panels.estimators.compare.model import CompareResult, CompareSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Bars, Chart, Mark, Role, Rule, Segments, Text
from estimgui.scene.scene import Grid, Scene, headline, row, stack
from estimgui.text.numbers import show
from estimgui.text.precision import with_error


def _error_chart(performances: list[EstimatorPerformance], bound: float | None) -> Chart:
    marks: list[Mark] = []
    places = np.arange(len(performances))
    finite = np.array([performance.exact.mse != math.inf for performance in performances])
    simulated = [performance.simulated.score for performance in performances]
    for scores, left in (
        ([performance.exact for performance in performances], -0.38),
        (simulated, 0.02),
    ):
        parts = np.array([(score.variance, score.bias) for score in scores], float)
        variance, mse = np.where(finite, [parts[:, 0], parts[:, 0] + parts[:, 1] ** 2], np.nan)
        sides, is_exact = (places + left, places + left + 0.36), left < 0
        opacity = 0.9 if is_exact else 0.45
        marks += [
            Bars(*sides, variance, role="variance", label="Variance" * is_exact, opacity=opacity),
            Bars(*sides, mse, variance, role="bias", label="Bias²" * is_exact, opacity=opacity),
        ]
    errors = 2 * np.array([performance.simulated.mse_error for performance in performances])
    whiskers = places + 0.2, np.maximum(mse - errors, 0), places + 0.2, mse + errors
    marks.append(Segments(*whiskers, role="data", weight="thin"))
    marks += [Text(place, 0, "infinite") for place in places[~finite]]
    marks = as_answer(marks)
    if bound:
        marks.append(Rule(y=bound, role="theory", label="Bound"))
    x = Axis("", (-0.6, len(performances) - 0.4), categories=[o.short_label for o in performances])
    has_exact = any(performance.exact.mse is not None for performance in performances)
    title = "Exact (left), simulated (right)" if has_exact else "Simulated MSE"
    return Chart("errors", title, x, Axis("MSE", include=[0]), marks)


def _cells(simulated: float | None, error: float, exact: float | None) -> list[str]:
    return [with_error(simulated, error), "unknown" if exact is None else show(exact)]


def _grid(performances: list[EstimatorPerformance]) -> Grid:
    rows = [
        [
            o.label,
            *_cells(o.simulated.score.bias, o.simulated.mean_error, o.exact.bias),
            *_cells(o.simulated.score.variance, o.simulated.variance_error, o.exact.variance),
        ]
        for o in performances
    ]
    header = ["Estimator", "Simulated bias", "Exact", "Simulated variance", "Exact"]
    return Grid(
        "table",
        "Bias and variance, ± the simulation error",
        header,
        rows,
        answers=(1, 2, 3, 4),
    )


def draw(settings: CompareSettings, sample: Sample, result: CompareResult) -> Scene:
    target, performances = result.target, list(result.performances.values())
    series: list[tuple[EstimatorPerformance, Role]] = [
        (performance, "estimate") for performance in performances
    ]
    bound = target.bound(settings.n)
    headlines = [
        mse_headline(result, key, performance, f"MSE: {performance.label}")
        for key, performance in result.performances.items()
    ]
    note = "does not apply" if bound is None else "variance, if unbiased"
    headlines += [
        headline(result, "true_value", f"True {target.name}", role="truth"),
        headline(result, "cramer_rao", "Cramér–Rao bound", note=note, role="theory"),
    ]
    if len(headlines) > 5:
        del headlines[-2]  # The chart marks the true value too.
    charts = row(
        histograms_chart(target, series, settings.samples), _error_chart(performances, bound)
    )
    return Scene(
        stack(charts, _grid(performances), weights=[15, 2.4 + len(performances)]),
        headlines,
        findings_of(result),
    )
