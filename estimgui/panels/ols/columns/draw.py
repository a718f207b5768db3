"""Draws a fit, its residuals and its table of coefficients."""

import numpy as np

from estimgui.model.common.rows import is_simulated
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.ols.columns.model import ColumnsResult, ColumnsSettings, simulated_truth
from estimgui.panels.ols.common.compute.summary import HIGH_VIF
from estimgui.scene.common.cell_edits import dropped
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Grid, Headline, Scene, row, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import LinearFit
from estimgui.text.numbers import count, percent, show


def draw(settings: ColumnsSettings, sample: Sample, result: ColumnsResult) -> Scene:
    fit = result.fit
    size = 8 if len(sample) <= 50 else 4
    if len(sample.names("x")) == 1:
        fitted = _curve(settings, sample, fit, size)
    else:
        ends = [fit.fitted.min(), fit.fitted.max()]
        marks = [Curve(ends, ends, label="No error"), Points(fit.fitted, sample["y"], size=size)]
        fitted = Chart("fit", "The fit", Axis("Predicted"), Axis(sample.name("y")), marks)
    residuals = Chart(
        "residuals",
        "What is left over",
        Axis("Predicted"),
        Axis("Residual"),
        [Rule(y=0), Points(fit.fitted, fit.residuals, role="error", size=size, answer=True)],
    )
    # Not by degree, so that the charts keep their size while that slider moves.
    table_share = float(np.clip(1.4 + len(sample.names("x")) / 2, 3, 4.4))
    layout = stack(
        row(fitted, residuals), _table(settings, result), weights=(10 - table_share, table_share)
    )
    freedom = count(fit.degrees_of_freedom, "degree") + " of freedom"
    headlines = [
        Headline(
            "R²" if settings.intercept else "Uncentred R²",
            show(fit.r2, 4),
            count(len(sample), "row"),
        ),
        Headline("Residual SD", show(fit.residual_sd), freedom, "error"),
        *_term_headlines(fit),
    ]
    return Scene(layout, headlines, _sentence(sample, fit))


def _term_headlines(fit: LinearFit) -> list[Headline]:
    if fit.design.size - fit.design.intercept > 1:
        largest = None if fit.vif is None else fit.vif.max()
        return [
            Headline("Largest VIF", show(largest), "1 is no overlap"),
            Headline("Condition number", show(fit.condition_xtx), "of XᵀX"),
        ]
    slope = None if fit.coefficients is None else fit.coefficients[-1]
    error = None if fit.standard_errors is None else fit.standard_errors[-1]
    return [Headline("Slope", show(slope, 4), f"std. error {show(error)}", "estimate")]


def _curve(settings: ColumnsSettings, sample: Sample, fit: LinearFit, size: float) -> Chart:
    x, y = sample["x"], sample["y"]
    grid = np.linspace(x.min(), x.max(), 15 + 7 * settings.degree)

    def move(index: int, to_x: float, to_y: float) -> Changes:
        return dropped(sample, index, x=to_x, y=to_y)

    editable = sample.is_editable and len(sample) <= 100 and sample.name("x") != sample.name("y")
    remove = sample.removed if editable and len(sample) > 1 else None
    marks: list[Mark] = [Points(x, y, size=size, move=move if editable else None, remove=remove)]
    if is_simulated(settings):
        marks.append(Curve(grid, simulated_truth(grid), role="truth", label="Truth"))
    if fit.obstacle:
        # Between the rows the data do not fix the curve, so only its values at the rows are shown.
        marks.append(
            Points(x, fit.fitted, role="estimate", label="Fit", shape="diamond", answer=True)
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


def _table(settings: ColumnsSettings, result: ColumnsResult) -> Grid:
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
        ["Term", "Estimate", "Std. error", interval, "p-value", "VIF"],
        list(zip(fit.design.terms, *cells, strict=True)),
        answers=range(1, 6),
    )


def _sentence(sample: Sample, fit: LinearFit) -> str:
    response, names = sample.name("y"), fit.design.names
    if fit.coefficients is None:
        return "The data fix the predictions for these rows, but not the coefficients behind them."
    if fit.r2 is None:
        return "The response never changes, so there is nothing for the predictors to explain."
    if not fit.sse:
        return "The fit passes through every row, so nothing is left over."
    if fit.degrees_of_freedom > 2 and len(sample) <= 1_000:
        leverage = fit.leverage(fit.predictors)
        if leverage.max() > 0.99 and np.median(leverage) < 0.5:
            lever = leverage.argmax()
            return (
                f"The fit must follow the point at {names[0]} = {show(fit.predictors[lever, 0], 4)}"
                " wherever it goes, so a small residual there proves nothing."
            )
    advice = "Does a pattern in the residuals show something that the model missed?"
    if fit.design.degree == 1 and len(names) == 1:
        slope = fit.coefficients[-1]
        direction = "higher" if slope >= 0 else "lower"
        change = f"{response} {show(abs(slope))} {direction}"
        return f"Where {names[0]} is 1 higher, the fit puts {change}. {advice}"
    if fit.design.degree == 1 and fit.vif is not None and fit.vif.max() > HIGH_VIF:
        return (
            "Each slope is the change with the other predictors held fixed. These move together, "
            "so the data show little of that, and a slope can even change sign."
        )
    share = "over 99.9%" if fit.r2 > 0.999 else percent(fit.r2, 1)
    baseline = "the mean" if fit.design.intercept else "0"
    return f"Squared error is {share} less than for predicting {baseline}. {advice}"
