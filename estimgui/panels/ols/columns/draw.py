"""Draws a fit, a plot that checks it, and its table of coefficients."""

from dataclasses import replace
from functools import partial

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.panels.ols.columns.findings import choose_findings
from estimgui.panels.ols.columns.model import RegressionResult, RegressionSettings, simulated_truth
from estimgui.scene.common.quantile_plot import quantile_chart
from estimgui.scene.common.regression import RegressionPicture, interval_text, p_value_text
from estimgui.scene.marks import Axis, Chart, Curve, Rule
from estimgui.scene.scene import Grid, Headline, Scene, headline, row, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.inference import standardised_residuals
from estimgui.stats.regression.least_squares import LinearFit
from estimgui.text.numbers import count, show

_four_digits = partial(show, digits=4)


def draw(settings: RegressionSettings, sample: Sample, result: RegressionResult) -> Scene:
    design = result.regression.design
    picture = RegressionPicture(settings, sample, design, result.point)
    check = _CHECKS[settings.diagnostic](picture, result.regression.fit)
    # Not by degree, so that the charts keep their size while that slider moves.
    table_share = float(np.clip(1.4 + len(replace(design.terms, degree=1).products) / 2, 3, 4.4))
    layout = stack(
        row(_fit_chart(settings, picture, result), check),
        _table(settings, result),
        weights=(10 - table_share, table_share),
    )
    main = ["fit"] if settings.diagnostic == "residuals" else ["fit", check.id]
    if not picture.shows_every_predictor:
        main.append("coefficients")
    return Scene(
        layout,
        _headlines(settings, sample, result),
        choose_findings(settings, sample, result),
        main=main,
        actions=[picture.predict_action()],
        sliders=picture.sliders(),
        explains=["coded"],
    )


def _fit_chart(
    settings: RegressionSettings, picture: RegressionPicture, result: RegressionResult
) -> Chart:
    regression = result.regression
    with np.errstate(over="ignore", invalid="ignore"):
        chart = picture.fit_chart(
            regression.fit.fitted,
            None if regression.fit.obstacle else partial(regression.predict, level=settings.level),
            prediction_interval=(
                regression.prediction_interval(result.point, settings.level)
                if settings.at
                else None
            ),
            curve_points=15 + 7 * settings.degree,
            fits_curve=settings.degree == 1,
        )
    if not is_simulated(settings):
        return chart
    low, high = regression.design.ranges[0]
    grid = np.linspace(low, high, 22)
    truth = Curve(grid, simulated_truth(grid), role="truth", label="Truth")
    return replace(chart, marks=[*chart.marks, truth])


def _residuals(picture: RegressionPicture, fit: LinearFit) -> Chart:
    marks = [Rule(y=0), *picture.points(fit.fitted, fit.residuals, "error", answer=True)]
    title = "Residuals: is there a pattern?"
    return Chart("residuals", title, Axis("Predicted"), Axis("Residual"), marks)


def _quantiles(picture: RegressionPicture, fit: LinearFit) -> Chart:
    residuals = standardised_residuals(fit)
    defined, label = np.isfinite(residuals), "Standardised residual"
    if not defined.any():
        title = "A perfect fit has no Q-Q plot"
        return Chart("qq", title, Axis("Normal quantile"), Axis(label), [Rule(y=0)])
    return quantile_chart(
        residuals[defined],
        label,
        title="Q-Q plot: is the noise normal?",
        role="error",
        observations=picture.sample.rows[defined],
        answer=True,
    )


def _leverage(picture: RegressionPicture, fit: LinearFit) -> Chart:
    marks = [
        Rule(y=0),
        Rule(x=fit.rank / len(fit.residuals), role="theory", label="Mean leverage"),
        *picture.points(fit.row_leverage, fit.residuals, "error", answer=True),
    ]
    across = Axis("Leverage", (0, 1.04)) if len(fit.residuals) <= 100 else Axis("Leverage")
    return Chart("leverage", "Which rows can pull the fit?", across, Axis("Residual"), marks)


_CHECKS = {"residuals": _residuals, "qq": _quantiles, "leverage": _leverage}


def _headlines(
    settings: RegressionSettings, sample: Sample, result: RegressionResult
) -> list[Headline]:
    fit, design = result.regression.fit, result.regression.design
    inference = result.regression.inference
    name = "R²" if settings.intercept else "Uncentred R²"
    r2 = headline(result, "r2", name, write=_four_digits, note=count(len(sample), "row"))
    aic = headline(result, "aic", "AIC", write=partial(show, digits=5), note="lower is better")
    if settings.at:
        level = f"{show(100 * settings.level, 4)}%"
        interval = partial(headline, result, write=interval_text)
        return [
            headline(result, "prediction", "Prediction", write=_four_digits, role="error"),
            interval("mean_interval", "Confidence interval", note=f"{level}, for the mean"),
            interval("prediction_interval", "Prediction interval", note=f"{level}, for one new y"),
            r2,
            aic,
        ]
    freedom = count(fit.degrees_of_freedom, "degree") + " of freedom"
    found = [r2, headline(result, "residual_sd", "Residual SD", note=freedom, role="error")]
    if design.interaction_terms:
        found += [headline(result, "interaction_p", "Interaction p-value", note="F test"), aic]
    elif design.factors:
        found.append(aic)
    elif fit.design.size - fit.design.intercept > 1:
        found += [
            headline(result, "largest_vif", "Largest VIF", note="1 is no collinearity"),
            headline(result, "condition_xtx", "Condition number", note="of XᵀX"),
            aic,
        ]
    else:
        slope = f"coefficients[{fit.design.size - 1}]"
        note = f"SE {show(inference.standard_errors[-1] if inference else None)}"
        found += [
            headline(result, slope, "Slope", write=_four_digits, note=note, role="estimate"),
            aic,
        ]
    if settings.diagnostic == "leverage":
        found[1] = headline(result, "largest_leverage", "Largest leverage", note="at most 1")
    return found


def _table(settings: RegressionSettings, result: RegressionResult) -> Grid:
    fit, inference = result.regression.fit, result.regression.inference

    def column(values: Floats | None, digits: int) -> list[str]:
        return (
            ["undefined"] * fit.design.size if values is None else [show(v, digits) for v in values]
        )

    errors = intervals = p_values = column(None, 0)
    if inference:
        errors = column(inference.standard_errors, 3)
        intervals = [interval_text(ends) for ends in inference.intervals(settings.level)]
        if inference.p_values is not None:
            p_values = [p_value_text(chance) for chance in inference.p_values]
    cells = {
        "Term": fit.design.terms,
        "Estimate": column(fit.coefficients, 4),
        "Robust SE" if settings.errors == "robust" else "Standard error": errors,
        f"{show(100 * settings.level, 4)}% interval": intervals,
        "p-value": p_values,
    }
    # A product is always collinear with its parts, so its VIF would only alarm.
    if not result.regression.design.interaction_terms:
        slopes = fit.design.size - settings.intercept
        cells["VIF"] = [""] * settings.intercept + column(fit.vif, 3)[:slopes]
    rows = list(zip(*cells.values(), strict=True))
    return Grid("coefficients", "", list(cells), rows, answers=range(1, len(cells)))
