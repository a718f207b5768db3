"""Draws the cloud of slopes stretching while the predictions hold still."""

import numpy as np

from estimgui.model.common.rows import is_simulated
from estimgui.model.sample import Sample
from estimgui.panels.ols.collinearity.model import CollinearityResult
from estimgui.panels.ols.common.charts import slope_plane
from estimgui.panels.ols.common.compute.two_predictors import PairSettings
from estimgui.scene.marks import Axis, Bundle, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Headline, Scene, row, stack
from estimgui.text.numbers import show


def draw(settings: PairSettings, sample: Sample, result: CollinearityResult) -> Scene:
    inputs = Chart(
        "predictors",
        "The two predictors",
        Axis(sample.name("x1")),
        Axis(sample.name("x2")),
        [Points(sample["x1"], sample["x2"], size=4 if len(sample) > 40 else 7)],
    )
    title = "The slopes in this sample"
    if result.cloud is not None:
        title = f"The slopes in {len(result.cloud):,} repeated samples"
    slopes = slope_plane(title, settings, sample, _slope_marks(settings, result))
    layout = row(slopes, stack(inputs, _predictions(settings, sample, result)), weights=(3, 2))
    return Scene(
        layout,
        _headlines(settings, result),
        _sentence(settings, result),
        explains=["dependent_columns"],
    )


def _slope_marks(settings: PairSettings, result: CollinearityResult) -> list[Mark]:
    fit, sampling = result.pair.fit, result.pair.sampling
    marks: list[Mark] = []
    if result.equal_fits is not None:
        point, direction = result.equal_fits
        reach = 2 * float(np.linalg.norm(point)) or 1.0
        if sampling:
            reach = 1.2 * float(np.linalg.norm(point - sampling.truth)) + 2
        ends = point + np.outer([-reach, reach], direction)
        marks.append(Curve(*ends.T, label="All fit equally well", weight="thick", answer=True))
    if result.ellipse is not None:
        marks.append(Curve(*result.ellipse.T, label="95% confidence", answer=True))
    if result.cloud is not None:
        marks.append(Points(*result.cloud.T, label="Repeats", size=4, opacity=0.55, answer=True))
    # A table that is the population is its own truth, so one mark does for both.
    if fit.coefficients is not None and (is_simulated(settings) or not sampling):
        _, first, second = fit.coefficients
        marks.append(Points(first, second, role="estimate", label="This sample", size=10))
    if sampling:
        first, second = sampling.truth
        marks.append(Points(first, second, role="truth", label="Truth", shape="diamond", size=10))
    return marks


def _predictions(settings: PairSettings, sample: Sample, result: CollinearityResult) -> Chart:
    errors, sampling = result.prediction_errors, result.pair.sampling
    if errors is None or sampling is None:
        fitted = Points(result.pair.fit.fitted, sample["y"], size=4 if len(sample) > 40 else 7)
        return Chart(
            "predictions", "The predictions", Axis("Predicted"), Axis(sample.name("y")), [fitted]
        )
    # Errors are small or large only against something. Simulated y shrinks as the slider moves.
    scale = sampling.noise_sd if is_simulated(settings) else float(np.ptp(sample["y"])) / 2
    rows = np.arange(1, errors.shape[1] + 1)
    return Chart(
        "predictions",
        f"The predictions in {len(errors)} repeats",
        Axis("Row of the data", (0.7, rows[-1] + 0.3), whole=True),
        Axis("Predicted − true", include=(-scale, scale)),
        [Bundle(rows, errors, role="data", answer=True), Rule(y=0, role="truth")],
    )


def _sum_is_steady(result: CollinearityResult) -> bool:
    errors = result.pair.fit.standard_errors
    if result.slope_sum_se is None:
        return False
    return errors is None or bool(result.slope_sum_se < errors[1:].min() / 2)


def _headlines(settings: PairSettings, result: CollinearityResult) -> list[Headline]:
    fit = result.pair.fit
    headlines = [
        Headline(
            f"Slope of {name}",
            show(None if fit.coefficients is None else fit.coefficients[index]),
            "" if fit.standard_errors is None else f"std. error {show(fit.standard_errors[index])}",
            "estimate",
        )
        for index, name in enumerate(fit.design.names, start=1)
    ]
    # Slopes in different units have no sum worth showing.
    if is_simulated(settings) or _sum_is_steady(result):
        note = f"std. error {show(result.slope_sum_se)}"
        headlines.append(Headline("Sum of slopes", show(result.slope_sum), note))
    return [
        *headlines,
        Headline("VIF", show(None if fit.vif is None else fit.vif[0]), _correlation(result)),
        Headline("Condition number", show(fit.condition_xtx), "of XᵀX"),
    ]


def _correlation(result: CollinearityResult) -> str:
    value = result.correlation
    if value is not None and abs(value) > 0.9999 and not result.pair.fit.obstacle:
        return f"correlation ≈ {show(round(value))}"
    return f"correlation {show(value and round(value, 4), 4)}"


def _sentence(settings: PairSettings, result: CollinearityResult) -> str:
    fit = result.pair.fit
    if fit.vif is None:
        if result.equal_fits is None:
            return "These rows say nothing about either slope."
        kept = (
            "their sum and the predictions" if result.slope_sum is not None else "the predictions"
        )
        found = f"Every pair of slopes on the line fits equally well, so the data fix only {kept}."
        is_dependent = fit.obstacle and fit.obstacle.id == "dependent_columns"
        return (
            f"{' and '.join(fit.design.names)} are exactly dependent. {found}"
            if is_dependent
            else found
        )
    if fit.vif[0] < 2:
        hint = " Slide x2 towards x1." if is_simulated(settings) else ""
        return f"The predictors vary separately, so neither blurs the other’s slope much.{hint}"
    times = float(f"{fit.vif[0] ** 0.5:.2g}")
    steady = "their sum and the predictions" if _sum_is_steady(result) else "the predictions"
    return (
        f"Each slope wobbles {show(times)} times as much as with uncorrelated "
        f"predictors. One makes up for the other, so {steady} hold still."
    )
