"""Draws the fitted curves, the table of ratios and the residuals."""

from dataclasses import replace
from functools import partial

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.losses.glm.findings import (
    NumberSeparates,
    choose_findings,
    outcome_word,
    ratio_digits,
)
from estimgui.panels.losses.glm.model import GlmResult, GlmSettings, predict
from estimgui.scene.common.regression import RegressionPicture, interval_text, p_value_text
from estimgui.scene.marks import Axis, Bundle, Chart, Mark, Rule
from estimgui.scene.scene import Grid, Headline, Scene, headline, row, stack
from estimgui.stats import special
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import count, show
from estimgui.text.precision import without_residue


def draw(settings: GlmSettings, sample: Sample, result: GlmResult) -> Scene:
    picture, fit = RegressionPicture(settings, sample, result.design, result.point), result.fit
    findings, is_binary = choose_findings(settings, sample, result), settings.model.is_binary
    chart = picture.fit_chart(
        fit.fitted if fit else None,
        partial(predict, settings, result.design, fit) if fit else None,
        allowed=lambda y: float(np.clip(round(y), 0, 1 if is_binary else 1e9)),
        curve_points=40,
    )
    if is_binary:
        label = f"Probability that {sample.name('y')} is {outcome_word(sample, 1)}"
        chart = replace(chart, y=Axis(label, (-0.06, 1.06)))
    if isinstance(findings[0], NumberSeparates) and len(sample.names("x")) == 1:
        chart = replace(chart, marks=[*chart.marks, _ever_steeper(sample["x"], sample["y"])])
    marks: list[Mark] = [Rule(y=0)]
    if fit:
        marks += picture.points(fit.fitted, fit.pearson_residuals, "error", answer=True)
    residuals = Chart("residuals", "Residuals", Axis("Predicted"), Axis("Pearson residual"), marks)
    share = float(np.clip(1.7 + len(result.design.terms.products) / 2, 2.6, 4.4))
    layout = stack(
        row(chart, residuals, weights=(3, 2)), _table(settings, result), weights=(10 - share, share)
    )
    return Scene(
        layout,
        _headlines(settings, sample, result),
        findings,
        main=["fit"] if picture.shows_every_predictor else ["fit", "coefficients"],
        actions=[picture.predict_action()],
        sliders=picture.sliders(),
        explains=["separation", "coded"],
    )


def _ever_steeper(x: Floats, y: Floats) -> Bundle:
    sign = 1 if x[y == 1].mean() > x[y == 0].mean() else -1
    middle = sign * (np.max(sign * x[y == 0]) + np.min(sign * x[y == 1])) / 2
    grid = np.linspace(x.min(), x.max(), 150)
    slopes = sign * np.array([8, 16, 32, 64, 128]) / np.ptp(x)
    curves = special.expit(np.outer(slopes, grid - middle))
    return Bundle(grid, curves, label="Steeper curves fit better", opacity=0.7, answer=True)


def _ratio_name(settings: GlmSettings) -> str:
    return "Odds ratio" if settings.model.is_binary else "Rate ratio"


def _headlines(settings: GlmSettings, sample: Sample, result: GlmResult) -> list[Headline]:
    fit, five_digits = result.fit, partial(show, digits=5)
    note = f"{show(fit.null_deviance, 5)} for no predictors" if fit else ""
    found = [
        headline(result, "deviance", "Deviance", write=five_digits, note=note),
        headline(result, "aic", "AIC", write=five_digits, note=count(len(sample), "row")),
    ]
    if "dispersion" in result.quantities:
        found.insert(0, headline(result, "dispersion", "Dispersion", note="Poisson expects 1"))
    if settings.at:
        note = f"{show(100 * settings.level, 4)}%, approximate"
        return [
            headline(result, "prediction", "Prediction", role="error"),
            headline(
                result, "mean_interval", "Confidence interval", write=interval_text, note=note
            ),
            *found,
        ]
    if "interaction_p" in result.quantities:
        return [headline(result, "interaction_p", "Interaction p-value", note="Wald test"), *found]
    write = partial(show, digits=ratio_digits(fit.inference.coefficients[1]) if fit else 3)
    term = result.design.terms.names[0]
    label = f"{_ratio_name(settings)}: {term if len(term) <= 16 else term[:15] + '…'}"
    return [headline(result, "ratios[1]", label, write=write), *found]


def _table(settings: GlmSettings, result: GlmResult) -> Grid:
    names, level = ("intercept", *result.design.terms.names), show(100 * settings.level, 4)
    header = [
        "Term",
        "Estimate",
        "SE",
        _ratio_name(settings),
        f"Approximate {level}% interval",
        "p-value",
    ]
    rows = [[name, *[show(None)] * 5] for name in names]
    if result.fit:
        inference = result.fit.inference
        ratios, ends = (np.asarray(result.quantities[key]) for key in ("ratios", "ratio_intervals"))
        for at, estimate in enumerate(inference.coefficients):
            value = without_residue(estimate, inference.standard_errors[at])
            # The exponential of the intercept is an odds or a rate, and not a ratio.
            ratio = [show(ratios[at], ratio_digits(value)), interval_text(ends[at], null=1)]
            rows[at][1:] = [
                show(value, 4),
                show(inference.standard_errors[at]),
                *(ratio if at else ["", ""]),
                p_value_text(None if inference.p_values is None else inference.p_values[at]),
            ]
    if result.truth is not None:
        header.insert(1, "Truth")
        for cells, true in zip(rows, result.truth, strict=True):
            cells.insert(1, show(true))
    return Grid("coefficients", "", header, rows, answers=range(1, len(header)))
