"""Least squares on any columns: several predictors or a polynomial, with its diagnostics."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import (
    noise_to_simulate,
    on_example,
    require_rows,
    require_simulated_columns,
    rows_to_simulate,
)
from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import Integer, Scale, Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ColumnChoice,
    ColumnsChoice,
    DataSettings,
    example_choice,
    source_choice,
)
from estimgui.model.view import Preset, Result, View
from estimgui.panels.ols.common.compute.summary import (
    collinearity_notices,
    collinearity_quantities,
    fit_notices,
    fit_quantities,
    undefined_vif_notices,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import LinearFit, fit_least_squares
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import Notice


def simulated_truth(x: Floats) -> Floats:
    return 1 + 2 * x - 0.5 * x**2


class RegressionSettings(DataSettings):
    source = source_choice("example")
    example = example_choice("longley")
    y = ColumnChoice(
        lambda s: "employed" if on_example(s, "longley") else "",
        "Response y",
        "The column to predict.",
        last=True,
    )
    x = ColumnsChoice(
        lambda s: ("gnp",) if on_example(s, "longley") else (),
        "Predictors",
        "The columns to predict it from.",
    )
    degree = Integer(
        1,
        "Polynomial degree",
        "Use each predictor’s powers up to this one; 1 is a straight line.",
        Scale((1, 10), limits=(1, 15)),
    )
    intercept = Toggle(True, "Include an intercept", "Without one, the fit passes through 0.")
    n = rows_to_simulate(40)
    noise_sd = noise_to_simulate(0.5)
    level = level_setting(more=True)

    def simulate(self) -> Table:
        x = 5 * uniforms(self.seed, self.n, "x")
        noise = self.noise_sd * normals(self.seed, self.n, "noise")
        return Table.from_columns({"x": x, "y": simulated_truth(x) + noise})


@dataclass(frozen=True)
class RegressionResult(Result):
    fit: LinearFit
    intervals: Floats | None  # a row (low, high) for each coefficient


_fits: Memo[LinearFit] = Memo()


def compute(settings: RegressionSettings, sample: Sample) -> RegressionResult:
    require_rows(sample)
    require_simulated_columns(settings, sample, "x", "y")
    fit = _fits.get(
        (sample, settings.degree, settings.intercept),
        lambda: fit_least_squares(
            sample.matrix("x"),
            sample["y"],
            sample.names("x"),
            degree=settings.degree,
            intercept=settings.intercept,
        ),
    )
    intervals, margin = None, fit.margin(settings.level)
    if fit.coefficients is not None and fit.standard_errors is not None and margin is not None:
        intervals = fit.coefficients[:, None] + np.outer(fit.standard_errors, [-margin, margin])

    notices = (
        fit_notices(fit, sample.name("y")) + undefined_vif_notices(fit) + collinearity_notices(fit)
    )
    if fit.standard_errors is not None and not fit.sse:
        notices.append(Notice("perfect_fit", "The fit is perfect, so p-values are undefined."))
    if not settings.intercept:
        text = "Without an intercept R² is uncentred: it compares with predicting 0, not the mean."
        notices.append(Notice("uncentred_r2", text))
    quantities = fit_quantities(fit) | collinearity_quantities(fit)
    largest_vif = None if fit.vif is None else fit.vif.max()
    quantities |= {"intervals": intervals, "p_values": fit.p_values, "largest_vif": largest_vif}
    return RegressionResult(fit, intervals, quantities=quantities, notices=notices)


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
]
VIEW = View(
    "columns",
    "Multiple regression",
    "What are the coefficients, and does the model fit the data?",
    RegressionSettings,
    compute,
    PRESETS,
)
