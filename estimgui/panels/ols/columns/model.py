"""Least squares on any columns: several predictors or a polynomial, with its diagnostics."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.design import ModelDesign, colour_setting, design_of
from estimgui.model.common.predictors import at_setting, interactions_setting, reference_setting
from estimgui.model.common.rows import (
    in_example,
    noise_to_simulate,
    on_example,
    require_rows,
    require_simulated_columns,
    response_column,
    rows_to_simulate,
)
from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import Choice, Integer, Scale, Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ColumnsChoice, DataSettings, example_choice, source_choice
from estimgui.model.view import Preset, Result, View
from estimgui.panels.ols.common.compute.summary import (
    collinearity_notices,
    collinearity_quantities,
    fit_notices,
    fit_quantities,
    undefined_vif_notices,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.inference import (
    Inference,
    classical_inference,
    normal_aic,
    robust_inference,
)
from estimgui.stats.regression.least_squares import LinearFit, fit_least_squares
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import Notice
from estimgui.text.precision import without_residue


def simulated_truth(x: Floats) -> Floats:
    return 1 + 2 * x - 0.5 * x**2


class RegressionSettings(DataSettings):
    source = source_choice("example")
    example = example_choice("longley")
    y = response_column(in_example("longley", "employed"), last=True)
    x = ColumnsChoice(
        lambda s: ("gnp",) if on_example(s, "longley") else (),
        "Predictors",
        "The columns to predict it from. A column of text is a factor: its values are groups.",
        factors=True,
    )
    interactions = interactions_setting()
    degree = Integer(
        1,
        "Polynomial degree",
        "Use each predictor’s powers up to this one; 1 is a straight line.",
        Scale((1, 10), limits=(1, 15)),
    )
    diagnostic = Choice(
        "residuals",
        "Check",
        "A plot that checks the model. The residuals are shown with Details.",
        {"residuals": "Residuals", "qq": "Q-Q plot", "leverage": "Leverage"},
    )
    at = at_setting()
    reference = reference_setting()
    colour_by = colour_setting()
    errors = Choice(
        "classical",
        "Standard errors",
        "Robust standard errors do not assume that the noise has the same SD in every row.",
        {"classical": "Classical", "robust": "Robust (HC3)"},
        more=True,
    )
    intercept = Toggle(
        True, "Include an intercept", "Without one, the fit passes through 0.", more=True
    )
    two_words_as_number = Toggle(
        False,
        "Two words count as 0 and 1",
        "A column of two words is then one term, and its reference level adds nothing to the fit.",
        when=lambda s: not s.intercept,
        more=True,
    )
    n = rows_to_simulate(40)
    noise_sd = noise_to_simulate(0.5)
    level = level_setting(more=True)

    def simulate(self) -> Table:
        x = 5 * uniforms(self.seed, self.n, "x")
        noise = self.noise_sd * normals(self.seed, self.n, "noise")
        return Table.from_columns({"x": x, "y": simulated_truth(x) + noise})


@dataclass(frozen=True, eq=False)
class Regression:
    design: ModelDesign
    fit: LinearFit
    inference: Inference | None

    def predict(self, values: Floats, level: float) -> tuple[Floats, Floats | None]:
        """The mean at each row of the predictors' values, and its confidence limits."""
        columns = self.design.terms.matrix(values)
        mean = self.fit.predict(columns)
        if self.inference is None:
            return mean, None
        return mean, mean + np.outer([-1, 1], self.inference.reach(columns, level))

    def prediction_interval(self, point: Floats, level: float) -> Floats | None:
        """For one new y: the error of the estimated mean, and noise with the residual SD."""
        inference, fit = self.inference, self.fit
        if inference is None or fit.residual_sd is None:
            return None
        columns = self.design.terms.matrix(point[None])
        reach = np.hypot(inference.reach(columns, level), inference.margin(level) * fit.residual_sd)
        return np.concatenate([fit.predict(columns) - reach, fit.predict(columns) + reach])


@dataclass(frozen=True)
class RegressionResult(Result):
    regression: Regression
    point: Floats
    """The predictors' values to predict at."""


_fits: Memo[Regression] = Memo()


def _regress(settings: RegressionSettings, sample: Sample, design: ModelDesign) -> Regression:
    fit = fit_least_squares(
        design.columns,
        sample["y"],
        design.terms.names,
        degree=settings.degree if design.terms.degree == 1 else 1,
        intercept=settings.intercept,
    )
    infer = robust_inference if settings.errors == "robust" else classical_inference
    return Regression(design, fit, infer(fit))


def compute(settings: RegressionSettings, sample: Sample) -> RegressionResult:
    require_rows(sample)
    require_simulated_columns(settings, sample, "x", "y")
    design = design_of(settings, sample, settings.degree, settings.intercept)
    regression = _fits.get(
        (design, settings.degree, settings.errors), lambda: _regress(settings, sample, design)
    )
    fit, inference, point = regression.fit, regression.inference, design.point(settings.at)
    quantities = fit_quantities(fit) | collinearity_quantities(fit)
    quantities |= {
        "terms": design.term_ids(fit.design.terms),
        "standard_errors": inference and inference.standard_errors,
        "intervals": inference and inference.intervals(settings.level),
        "p_values": inference and inference.p_values,
        "largest_vif": None if fit.vif is None else fit.vif.max(),
        "largest_leverage": fit.row_leverage.max(),
        "aic": normal_aic(fit),
    }
    if design.interaction_terms:
        quantities["interaction_p"] = inference and inference.joint_p_value(
            design.interaction_terms
        )
    if settings.at:
        with np.errstate(over="ignore", invalid="ignore"):
            mean, limits = regression.predict(point[None], settings.level)
            quantities |= {
                "prediction": None
                if fit.obstacle
                else without_residue(float(mean[0]), float(np.ptp(sample["y"]))),
                "mean_interval": None if limits is None else limits[:, 0],
                "prediction_interval": regression.prediction_interval(point, settings.level),
            }
    notices = _notices(settings, sample, regression) + design.notices(point)
    return RegressionResult(regression, point, quantities=quantities, notices=notices)


def _notices(settings: RegressionSettings, sample: Sample, regression: Regression) -> list[Notice]:
    fit, terms = regression.fit, regression.design.terms
    notices = fit_notices(fit, sample.name("y")) + undefined_vif_notices(fit)
    # A product or a power is always like the columns that it is made of.
    if not terms.interactions and terms.degree == 1:
        notices += collinearity_notices(fit)
    if fit.standard_errors is not None and not fit.sse:
        text = "The fit is perfect, so p-values and AIC are undefined."
        notices.append(Notice("perfect_fit", text))
    if fit.standard_errors is not None and regression.inference is None:
        text = (
            f"Row {sample.rows[fit.row_leverage.argmax()] + 1} has leverage 1, so robust standard "
            "errors are undefined. Use classical standard errors, or add similar rows."
        )
        notices.append(Notice("no_robust_errors", text))
    if not settings.intercept:
        text = "Without an intercept R² is uncentred: it compares with predicting 0, not the mean."
        notices.append(Notice("uncentred_r2", text))
    return notices


def _anscombe(number: str) -> dict[str, object]:
    return {"example": "anscombe", "filter_by": "set", "filter_value": number}


def _heights(decimals: int) -> dict[str, object]:
    """Made-up people. Fifteen decimals is as exact as a computer's division."""
    centimetres = [152, 158, 161, 165, 168, 170, 173, 177, 180, 184, 188, 193]
    table = {
        "height_cm": centimetres,
        "height_in": [round(height / 2.54, decimals) for height in centimetres],
        "weight_kg": [50, 57, 56, 63, 66, 63, 73, 71, 77, 80, 88, 86],
    }
    return {"source": "typed", "typed": table, "x": ("height_cm", "height_in")}


_LONGLEY = ("deflator", "gnp", "unemployed", "armed_forces", "population", "year")
_BILLS = {"example": "penguins", "y": "bill_depth_mm", "x": ("bill_length_mm",)}
_SPECIES = {**_BILLS, "x": ("bill_length_mm", "species")}
_DEPTHS = ("bill_depth_mm", "species")
_LEVER = {"x": [1, 2, 3, 4, 5, 6, 7, 14], "y": [2.1, 2.4, 3.9, 3.8, 5.4, 5.6, 7.2, 6.0]}
PRESETS = [
    Preset("longley-gnp", "Longley: employment and GNP"),
    Preset("longley", "Longley: all six predictors", {"x": _LONGLEY}),
    Preset("anscombe", "Anscombe I: a straight line", _anscombe("I")),
    Preset("anscombe-curve", "Anscombe II: a curve", _anscombe("II")),
    Preset("anscombe-outlier", "Anscombe III: an outlier", _anscombe("III")),
    Preset("anscombe-lever", "Anscombe IV: high leverage", _anscombe("IV")),
    Preset("cm-and-inches", "Height in cm and inches", _heights(15)),
    Preset("rounded-inches", "Height in cm, rounded inches", _heights(1)),
    Preset("polynomial", "A polynomial", {"source": "simulated", "degree": 2}),
    Preset("one_line", "Penguins: one line for three species", {**_BILLS, "colour_by": "species"}),
    Preset("factor", "Penguins: species as a factor", _SPECIES),
    Preset(
        "interaction",
        "Penguins: a slope for each species",
        {"example": "penguins", "y": "body_mass_g", "x": _DEPTHS, "interactions": [_DEPTHS]},
    ),
    Preset("group_means", "Penguins: group means", {**_BILLS, "y": "body_mass_g", "x": "species"}),
    Preset("prediction", "Predict, with two intervals", {**_anscombe("I"), "at": {"x": 12}}),
    Preset(
        "skewed_residuals",
        "Q-Q plot: skewed residuals",
        {"example": "strikes", "y": "duration", "diagnostic": "qq"},
    ),
    Preset(
        "leverage",
        "Leverage: drag a point",
        {"source": "typed", "typed": _LEVER, "diagnostic": "leverage"},
    ),
]
VIEW = View(
    "columns",
    "Multiple regression",
    "What are the coefficients, and does the model fit the data?",
    RegressionSettings,
    compute,
    PRESETS,
)
