"""Draws a fit, its residuals and its table of coefficients."""

import numpy as np

from estimgui.model.common.rows import is_simulated
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.ols.columns.findings import choose_finding
from estimgui.panels.ols.columns.model import RegressionResult, RegressionSettings, simulated_truth
from estimgui.scene.common.cell_edits import dropped
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Grid, Headline, Scene, headline, row, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import LinearFit
from estimgui.text.numbers import count, show


def draw(settings: RegressionSettings, sample: Sample, result: RegressionResult) -> Scene:
    fit = result.fit
    size = 8 if len(sample) <= 50 else 4
    if len(sample.names("x")) == 1:
        fitted = _curve(settings, sample, fit, size)
    else:
        ends = [fit.fitted.min(), fit.fitted.max()]
        marks = [
            Curve(ends, ends, label="Perfect predictions"),
            Points(fit.fitted, sample["y"], size=size, observations=sample.rows),
        ]
        fitted = Chart("fit", "The fit", Axis("Predicted"), Axis(sample.name("y")), marks)
    residuals = Chart(
        "residuals",
        "Residuals: is there a pattern?",
        Axis("Predicted"),
        Axis("Residual"),
        [
            Rule(y=0),
            Points(
                fit.fitted,
                fit.residuals,
                role="error",
                size=size,
                answer=True,
                observations=sample.rows,
            ),
        ],
    )
    # Not by degree, so that the charts keep their size while that slider moves.
    table_share = float(np.clip(1.4 + len(sample.names("x")) / 2, 3, 4.4))
    layout = stack(
        row(fitted, residuals), _table(settings, result), weights=(10 - table_share, table_share)
    )
    freedom = count(fit.degrees_of_freedom, "degree") + " of freedom"
    r2 = "R²" if settings.intercept else "Uncentred R²"
    headlines = [
        headline(result, "r2", r2, write=lambda v: show(v, 4), note=count(len(sample), "row")),
        headline(result, "residual_sd", "Residual SD", note=freedom, role="error"),
        *_term_headlines(result),
    ]
    # One plot cannot show several coefficients.
    main = ["fit", "coefficients"] if len(sample.names("x")) > 1 else ["fit"]
    return Scene(layout, headlines, [choose_finding(sample, fit)], main=main)


def _term_headlines(result: RegressionResult) -> list[Headline]:
    fit = result.fit
    if fit.design.size - fit.design.intercept > 1:
        return [
            headline(result, "largest_vif", "Largest VIF", note="1 is no collinearity"),
            headline(result, "condition_xtx", "Condition number", note="of XᵀX"),
        ]
    slope = f"coefficients[{fit.design.size - 1}]"
    note = f"SE {show(None if fit.standard_errors is None else fit.standard_errors[-1])}"
    return [
        headline(result, slope, "Slope", write=lambda v: show(v, 4), note=note, role="estimate")
    ]


def _curve(settings: RegressionSettings, sample: Sample, fit: LinearFit, size: float) -> Chart:
    x, y = sample["x"], sample["y"]
    grid = np.linspace(x.min(), x.max(), 15 + 7 * settings.degree)

    def move(index: int, to_x: float, to_y: float) -> Changes:
        return dropped(sample, index, x=to_x, y=to_y)

    editable = sample.is_editable and len(sample) <= 100 and sample.name("x") != sample.name("y")
    remove = sample.removed if editable and len(sample) > 1 else None
    marks: list[Mark] = [
        Points(
            x,
            y,
            size=size,
            move=move if editable else None,
            remove=remove,
            observations=sample.rows,
        )
    ]
    if is_simulated(settings):
        marks.append(Curve(grid, simulated_truth(grid), role="truth", label="Truth"))
    if fit.obstacle:
        # Between the rows the data do not fix the curve, so only its values at the rows are shown.
        marks.append(
            Points(
                x,
                fit.fitted,
                role="estimate",
                label="Fit",
                shape="diamond",
                answer=True,
                observations=sample.rows,
            )
        )
    else:
        heights, margin = fit.predict(grid), fit.margin(settings.level)
        if margin is not None and fit.residual_sd:
            reach = margin * fit.residual_sd * np.sqrt(fit.leverage(grid))
            high, low = heights + reach, heights - reach
            marks.insert(0, Band(grid, high, low, label="Confidence band", fit=False, answer=True))
        marks.append(Curve(grid, heights, label="Fit", fit=settings.degree == 1, answer=True))
    hint = "Drag a point" if editable else ""
    return Chart("fit", "The fit", Axis(sample.name("x")), Axis(sample.name("y")), marks, hint=hint)


def _table(settings: RegressionSettings, result: RegressionResult) -> Grid:
    fit = result.fit

    def column(values: Floats | None, digits: int) -> list[str]:
        return (
            ["undefined"] * fit.design.size if values is None else [show(v, digits) for v in values]
        )

    intervals = column(None, 0)
    if result.intervals is not None:
        intervals = [f"{show(low)} to {show(high)}" for low, high in result.intervals]
    p_values = column(None, 0)
    if (chances := fit.p_values) is not None:
        p_values = ["< 0.001" if chance < 0.001 else f"{chance:.3f}" for chance in chances]
    slopes = fit.design.size - settings.intercept
    vif = [""] * settings.intercept + column(fit.vif, 3)[:slopes]
    cells = (column(fit.coefficients, 4), column(fit.standard_errors, 3), intervals, p_values, vif)
    interval = f"{show(100 * settings.level, 4)}% interval"
    return Grid(
        "coefficients",
        "",
        ["Term", "Estimate", "Standard error", interval, "p-value", "VIF"],
        list(zip(fit.design.terms, *cells, strict=True)),
        answers=range(1, 6),
    )
