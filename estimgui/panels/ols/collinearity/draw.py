"""Draws the slopes and the predictions over repeated samples."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.panels.ols.collinearity.findings import choose_findings
from estimgui.panels.ols.collinearity.model import CollinearityResult
from estimgui.panels.ols.common.charts import slope_plane, truth_label
from estimgui.panels.ols.common.settings import TwoPredictorSettings
from estimgui.scene.marks import Axis, Bundle, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Headline, Scene, headline, row, stack
from estimgui.text.numbers import show


def draw(settings: TwoPredictorSettings, sample: Sample, result: CollinearityResult) -> Scene:
    inputs = Chart(
        "predictors",
        "The two predictors",
        Axis(sample.name("x1")),
        Axis(sample.name("x2")),
        [
            Points(
                sample["x1"],
                sample["x2"],
                size=4 if len(sample) > 40 else 7,
                observations=sample.rows,
            )
        ],
    )
    title = "The slopes in this sample"
    if result.estimates is not None:
        title = f"The slopes in {len(result.estimates):,} repeated samples"
    slopes = slope_plane(title, settings, sample, _slope_marks(settings, result))
    layout = row(slopes, stack(inputs, _predictions(settings, sample, result)), weights=(3, 2))
    return Scene(
        layout,
        _headlines(settings, result),
        choose_findings(result),
        explains=["dependent_columns"],
    )


def _slope_marks(settings: TwoPredictorSettings, result: CollinearityResult) -> list[Mark]:
    fit, sampling = result.model.fit, result.model.sampling
    marks: list[Mark] = []
    if result.equal_fits is not None:
        point, direction = result.equal_fits
        reach = 2 * float(np.linalg.norm(point)) or 1.0
        if sampling:
            reach = 1.2 * float(np.linalg.norm(point - sampling.truth)) + 2
        ends = point + np.outer([-reach, reach], direction)
        marks.append(Curve(*ends.T, label="All fit equally well", weight="thick", answer=True))
    if result.ellipse is not None:
        marks.append(Curve(*result.ellipse.T, label="95% region", answer=True))
    if result.estimates is not None:
        marks.append(
            Points(*result.estimates.T, label="Other samples", size=4, opacity=0.55, answer=True)
        )
    # A table that is the population is its own truth, so one mark does for both.
    if fit.coefficients is not None and (is_simulated(settings) or not sampling):
        _, first, second = fit.coefficients
        marks.append(Points(first, second, role="estimate", label="This sample", size=10))
    if sampling:
        first, second = sampling.truth
        label = truth_label(settings)
        marks.append(Points(first, second, role="truth", label=label, shape="diamond", size=10))
    return marks


def _predictions(
    settings: TwoPredictorSettings, sample: Sample, result: CollinearityResult
) -> Chart:
    errors, sampling = result.prediction_errors, result.model.sampling
    if errors is None or sampling is None:
        fitted = Points(
            result.model.fit.fitted,
            sample["y"],
            size=4 if len(sample) > 40 else 7,
            observations=sample.rows,
        )
        return Chart(
            "predictions", "The predictions", Axis("Predicted"), Axis(sample.name("y")), [fitted]
        )
    # Errors are small or large only against something. Simulated y shrinks as the slider moves.
    scale = sampling.noise_sd if is_simulated(settings) else float(np.ptp(sample["y"])) / 2
    rows = np.arange(1, errors.shape[1] + 1)
    return Chart(
        "predictions",
        f"Predictions in {len(errors)} samples",
        Axis("Row of the data", (0.7, rows[-1] + 0.3), whole=True),
        Axis("Predicted − true", include=(-scale, scale)),
        [Bundle(rows, errors, role="data", answer=True), Rule(y=0, role="truth")],
    )


def _headlines(settings: TwoPredictorSettings, result: CollinearityResult) -> list[Headline]:
    fit = result.model.fit
    headlines = [
        headline(
            result,
            f"coefficients[{index}]",
            f"Slope of {name}",
            note="" if fit.standard_errors is None else f"SE {show(fit.standard_errors[index])}",
            role="estimate",
        )
        for index, name in enumerate(fit.design.names, start=1)
    ]
    # Slopes in different units have no sum worth showing.
    if is_simulated(settings) or result.is_sum_precise:
        note = f"SE {show(result.slope_sum_se)}"
        headlines.append(headline(result, "slope_sum", "Sum of slopes", note=note))
    return [
        *headlines,
        headline(result, "vif[0]", "VIF", note=_correlation(result)),
        headline(result, "condition_xtx", "Condition number", note="of XᵀX"),
    ]


def _correlation(result: CollinearityResult) -> str:
    value = result.correlation
    if value is not None and abs(value) > 0.9999 and not result.model.fit.obstacle:
        return f"correlation ≈ {show(round(value))}"
    return f"correlation {show(value and round(value, 4), 4)}"
