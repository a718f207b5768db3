"""Draws the estimates of ridge and least squares, and the error at each penalty."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.ols.common.charts import slope_plane, truth_label
from estimgui.panels.ols.ridge.findings import choose_findings
from estimgui.panels.ols.ridge.model import RidgeErrors, RidgeResult, RidgeSettings
from estimgui.scene.marks import SERIES, Axis, Chart, Curve, Handle, Mark, Points, Rule, Segments
from estimgui.scene.scene import Action, Scene, SliderHint, headline, row, stack
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import show

_GOLDEN = 0.6180339887  # its multiples spread the dots evenly across a strip


def draw(settings: RidgeSettings, sample: Sample, result: RidgeResult) -> Scene:
    errors = result.errors
    if errors is None:
        return _without_truth(settings, sample, result)
    best = errors.best_penalty
    headlines = [
        headline(result, "ridge_mse", "Ridge MSE", note="bias² + variance", role="error"),
        headline(
            result,
            "ols_mse",
            "Least squares MSE",
            note="variance only" if errors.ols_mse else "",
            role="data",
        ),
        headline(result, "bias_squared", "Ridge bias²", note="exact", role="bias"),
        headline(result, "variance", "Ridge variance", note="exact", role="variance"),
    ]
    return Scene(
        stack(
            _strips(settings, sample, errors),
            _errors(settings, errors, _penalties(settings, result)),
            weights=(4, 5),
        ),
        headlines,
        choose_findings(result),
        actions=[Action("Go to the best λ", lambda _: {"penalty": best}, best is not None)],
        sliders={
            "penalty": [SliderHint(result.penalty_span, landmark=(best, "best") if best else None)]
        },
        explains=["dependent_columns"],
    )


def _per(settings: RidgeSettings) -> str:
    return ", per SD" if settings.is_standardised else ""


def _strips(settings: RidgeSettings, sample: Sample, errors: RidgeErrors) -> Chart:
    """The first slope alone: in the plane, both sets of estimates would lie on one line."""
    sampling = errors.sampling
    jitter = 0.56 * (np.arange(settings.repeats) * _GOLDEN % 1 - 0.5)
    marks: list[Mark] = []
    if errors.ols_estimates is not None:
        marks.append(
            Points(errors.ols_estimates[:, 0], 1 + jitter, size=4, opacity=0.7, readout="x")
        )
    if errors.ridge_estimates is not None:
        slopes = errors.ridge_estimates[:, 0]
        mean = sampling.mean(np.array([settings.penalty]))[0, 0]
        marks += [
            Points(slopes, jitter, role="estimate", size=4, opacity=0.7, answer=True, readout="x"),
            Segments(
                mean,
                -0.42,
                mean,
                0.42,
                role="bias",
                line="solid",
                label="Mean of ridge",
                answer=True,
            ),
        ]
    marks.append(Rule(x=sampling.truth[0], role="truth", label=truth_label(settings)))
    return Chart(
        "slope_distribution",
        f"One slope in {settings.repeats:,} repeated samples",
        Axis(f"Slope of {sample.name('x1')}{_per(settings)}", include=(0,)),
        Axis("", (-0.5, 1.5), categories=("Ridge", "Least squares")),
        marks,
    )


def _penalties(settings: RidgeSettings, result: RidgeResult) -> Floats:
    low, high = result.penalty_span
    reached = max(settings.penalty or low, 1e-30)
    return np.geomspace(min(low, reached), max(high, reached), 55)


def _against_penalty(
    title: str, up: Axis, settings: RidgeSettings, penalties: Floats, marks: list[Mark]
) -> Chart:
    low, high = penalties[[0, -1]]
    place = max(settings.penalty, low)
    handle = Handle("Ridge penalty λ", place, None, lambda x, _: {"penalty": x})
    across = Axis("Ridge penalty λ", (low, high), log=True)
    return Chart("errors", title, across, up, [*marks, handle], hint="Drag λ")


def _errors(settings: RidgeSettings, errors: RidgeErrors, penalties: Floats) -> Chart:
    bias = errors.sampling.bias_squared(penalties)
    variance = errors.sampling.variance(penalties)
    total = bias + variance
    marks: list[Mark] = [
        Curve(penalties, total, role="error", label="MSE", weight="thick", answer=True),
        Curve(penalties, bias, role="bias", label="Bias²", fit=False, answer=True),
        Curve(penalties, variance, role="variance", label="Variance", fit=False, answer=True),
    ]
    if errors.ols_mse is not None:
        marks.append(Rule(y=errors.ols_mse, role="data", label="Least squares", line="dash"))
    up = Axis("Sum over both slopes", include=(total.min() / 8, total.max() * 2), log=True)
    return _against_penalty("Bias and variance at each λ", up, settings, penalties, marks)


def _without_truth(settings: RidgeSettings, sample: Sample, result: RidgeResult) -> Scene:
    penalties, names = _penalties(settings, result), result.model.fit.design.names
    path = result.model.problem.ridge(penalties)
    marks: list[Mark] = [Curve(*path.T, role="muted", label="As λ increases", answer=True)]
    if result.ols is not None:
        marks.append(Points(result.ols[0], result.ols[1], label="Least squares", size=10))
    if result.ridge is not None:
        marks.append(
            Points(
                result.ridge[0],
                result.ridge[1],
                role="estimate",
                label="Ridge",
                size=10,
                answer=True,
            )
        )
    traces: list[Mark] = [
        Curve(penalties, slopes, role=role, label=name, answer=True)
        for slopes, role, name in zip(path.T, SERIES[1:], names, strict=False)
    ]
    up = Axis(f"Slope{_per(settings)}", include=(0,))
    layout = row(
        slope_plane("The slopes in this table", settings, sample, marks, _per(settings)),
        _against_penalty("Each slope as λ increases", up, settings, penalties, traces),
    )
    headlines = [
        headline(
            result,
            f"ridge_slopes[{index}]",
            f"{name}, per SD" if settings.is_standardised else f"Slope of {name}",
            note=f"at λ = 0: {show(None if result.ols is None else result.ols[index])}",
            role=SERIES[index + 1],
        )
        for index, name in enumerate(names)
    ]
    headlines.append(headline(result, "vif[0]", "VIF"))
    return Scene(
        layout,
        headlines,
        choose_findings(result),
        sliders={"penalty": [SliderHint(result.penalty_span)]},
    )
