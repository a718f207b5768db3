"""The fitted line, beside the typed loss and the noise density that it implies."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.losses.common.charts import across, data_points
from estimgui.panels.losses.typed.findings import findings
from estimgui.panels.losses.typed.model import TypedLossResult, TypedLossSettings
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark, Points, Text
from estimgui.scene.scene import Scene, headline, row, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.typed_loss import LOSS_DOES_NOT_GROW, ImpliedNoise

_SWEEP = np.sinh(np.linspace(-2, 2, 101)) / np.sinh(2)


def draw(settings: TypedLossSettings, sample: Sample, result: TypedLossResult) -> Scene:
    line = result.line or result.least_squares
    residuals = sample["y"] - (line.at(sample["x"]) if line else sample["y"].mean())
    # In jumps, so that the axis holds still while the line moves a little.
    reach = 1.5 ** np.ceil(np.log(1.05 * np.abs(residuals).max() or 1) / np.log(1.5))
    axis, at = Axis("Residual e", (-reach, reach)), reach * _SWEEP
    loss: list[Mark] = [Curve(at, settings.loss(at))]
    if result.line:
        loss.append(
            Points(
                residuals, settings.loss(residuals), size=5, answer=True, observations=sample.rows
            )
        )
    side = stack(
        Chart("loss", "Your loss", axis, Axis("Loss", include=[0]), loss),
        _noise_chart(result, axis, at),
    )
    is_tied = any(notice.id == "tied_lines" for notice in result.notices)
    note = "one of many best fits" * is_tied
    return Scene(
        row(_fit_chart(sample, result), side, weights=(8, 5)),
        [
            headline(result, "coefficients[0]", "Intercept", note=note, role="estimate"),
            headline(result, "slope", "Slope", note=note, role="estimate"),
            headline(result, "mean_loss", "Mean loss"),
            headline(result, "max_loglik", "Log-likelihood"),
            headline(result, "loss_scale", "Scale s"),
        ],
        findings(sample, result),
        main=("fit", "noise"),
        explains=("tied_lines", LOSS_DOES_NOT_GROW.id),
    )


def _fit_chart(sample: Sample, result: TypedLossResult) -> Chart:
    ends = across(sample)
    marks: list[Mark] = []
    if line := result.least_squares:
        marks.append(Curve(ends, line.at(ends), role="rival3", label="Least squares", fit=False))
    if line := result.line:
        marks.append(
            Curve(ends, line.at(ends), weight="thick", label="Fit", answer=True, fit=False)
        )
    return Chart(
        "fit",
        "The line with the lowest mean loss",
        Axis(sample.name("x")),
        Axis(sample.name("y")),
        [*marks, data_points(sample)],
        hint="Drag a point" if sample.is_editable else "",
    )


def _noise_chart(result: TypedLossResult, axis: Axis, at: Floats) -> Chart:
    marks: list[Mark] = [Text(0, 0.5, "There is no density.", "centre", answer=True)]
    y_axis = Axis("Density", (0, 1), categories=[])
    if isinstance(noise := result.noise, ImpliedNoise):
        at = np.union1d(at, np.linspace(*noise.ends, 41).clip(at[0], at[-1]))
        heights = np.exp(noise.log_density(at))
        marks = [Band(at, heights, answer=True), Curve(at, heights, answer=True)]
        y_axis = Axis("Density", include=[0])
    return Chart("noise", "The noise that it implies", axis, y_axis, marks)
