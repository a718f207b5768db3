"""The rivals' sampling distributions, and their errors split into bias² and variance."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.estimators.common.charts import histograms_chart, mse_note
from estimgui.panels.estimators.common.compute import Outcome
from estimgui.panels.estimators.compare.model import CompareResult, CompareSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Bars, Chart, Mark, Role, Rule, Segments, Text
from estimgui.scene.scene import Grid, Headline, Scene, row, stack
from estimgui.text.numbers import percent, show
from estimgui.text.precision import with_error


def _error_chart(outcomes: list[Outcome], bound: float | None) -> Chart:
    marks: list[Mark] = []
    places = np.arange(len(outcomes))
    tame = np.array([outcome.exact.mse != math.inf for outcome in outcomes])
    simulated = [outcome.simulated.score for outcome in outcomes]
    for scores, left in (([outcome.exact for outcome in outcomes], -0.38), (simulated, 0.02)):
        parts = np.array([(score.variance, score.bias) for score in scores], float)
        variance, mse = np.where(tame, [parts[:, 0], parts[:, 0] + parts[:, 1] ** 2], np.nan)
        sides, is_exact = (places + left, places + left + 0.36), left < 0
        opacity = 0.9 if is_exact else 0.45
        marks += [
            Bars(*sides, variance, role="variance", label="Variance" * is_exact, opacity=opacity),
            Bars(*sides, mse, variance, role="bias", label="Bias²" * is_exact, opacity=opacity),
        ]
    errors = 2 * np.array([outcome.simulated.mse_error for outcome in outcomes])
    whiskers = places + 0.2, np.maximum(mse - errors, 0), places + 0.2, mse + errors
    marks.append(Segments(*whiskers, role="data", weight="thin"))
    marks += [Text(place, 0, "infinite") for place in places[~tame]]
    marks = as_answer(marks)
    if bound:
        marks.append(Rule(y=bound, role="theory", label="Bound"))
    x = Axis("", (-0.6, len(outcomes) - 0.4), categories=[o.short_label for o in outcomes])
    has_exact = any(outcome.exact.mse is not None for outcome in outcomes)
    title = "Exact (left), simulated (right)" if has_exact else "Simulated error"
    return Chart("errors", title, x, Axis("MSE", include=[0]), marks)


def _cells(simulated: float | None, error: float, exact: float | None) -> list[str]:
    return [with_error(simulated, error), "unknown" if exact is None else show(exact)]


def _grid(outcomes: list[Outcome]) -> Grid:
    rows = [
        [
            o.label,
            *_cells(o.simulated.score.bias, o.simulated.mean_error, o.exact.bias),
            *_cells(o.simulated.score.variance, o.simulated.variance_error, o.exact.variance),
        ]
        for o in outcomes
    ]
    header = ["Estimator", "Simulated bias", "Exact", "Simulated variance", "Exact"]
    return Grid(
        "table",
        "Bias and variance, ± the simulation's own error",
        header,
        rows,
        answers=(1, 2, 3, 4),
    )


def _sentence(outcomes: list[Outcome], samples: int, truth: float) -> str:
    if len(outcomes) == 1:
        return "Here there is only one estimator. Estimate the mean or the variance to see a race."
    best, second = sorted(outcomes, key=lambda outcome: outcome.mse)[:2]
    if not math.isfinite(best.mse):
        return "With so few observations every one of these has an infinite error. Raise n."
    if math.isinf(second.mse):
        return f"“{best.label}” wins outright: the error of “{second.label}” is infinite."
    if best.exact.mse is None or second.exact.mse is None:
        gaps = (second.estimates[:samples] - truth) ** 2 - (best.estimates[:samples] - truth) ** 2
        if np.nanmean(gaps) < 2 * np.nanstd(gaps) / math.sqrt(samples):
            return f"“{best.label}” and “{second.label}” are too close to call. Draw more samples."
    if math.isclose(best.mse, second.mse, rel_tol=1e-6):
        return f"“{best.label}” and “{second.label}” tie: their mean squared errors are equal."
    lead = percent(1 - best.mse / second.mse, int(best.mse > 0.98 * second.mse))
    verdict = f"“{best.label}” comes closest: its MSE is {lead} below the next."
    if best.exact.bias and any(outcome.exact.bias == 0 for outcome in outcomes):
        return verdict + " It is biased, but saves more variance than it adds in bias²."
    return verdict


def draw(settings: CompareSettings, sample: Sample, result: CompareResult) -> Scene:
    target, outcomes = result.target, list(result.outcomes.values())
    series: list[tuple[Outcome, Role]] = [(outcome, "estimate") for outcome in outcomes]
    bound = target.bound(settings.n)
    headlines = [Headline(f"True {target.name}", show(target.truth), role="truth")]
    headlines += [Headline(f"MSE: {o.label}", show(o.mse), mse_note(o)) for o in outcomes]
    note = "does not apply" if bound is None else "if unbiased" if bound else "says nothing here"
    headlines.append(Headline("Cramér–Rao bound", show(bound), note, "theory"))
    charts = row(histograms_chart(target, series, settings.samples), _error_chart(outcomes, bound))
    return Scene(
        stack(charts, _grid(outcomes), weights=[15, 2.4 + len(outcomes)]),
        headlines,
        _sentence(outcomes, settings.samples, target.truth),
    )
