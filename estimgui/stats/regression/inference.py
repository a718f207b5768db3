"""Standard errors, intervals and Wald tests for the coefficients of a linear predictor."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats import special
from estimgui.stats.arrays import Floats
from estimgui.stats.inference.critical_values import critical_t, critical_z
from estimgui.stats.regression.design import Design
from estimgui.stats.regression.least_squares import LinearFit

# Closer to 1 than this, a residual divided by 1 − leverage is mostly rounding.
_FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True, eq=False)
class Inference:
    design: Design
    coefficients: Floats
    working_root: Floats
    """R, with RRᵀ the covariance of the coefficients of the design's working columns."""
    freedom: int | None
    """Of the t distribution; None for the normal distribution."""

    @cached_property
    def _root(self) -> Floats:
        return self.design.to_user_units() @ self.working_root

    @cached_property
    def standard_errors(self) -> Floats:
        return np.asarray(np.linalg.norm(self._root, axis=1))

    def margin(self, level: float) -> float:
        return critical_t(level, self.freedom) if self.freedom else critical_z(level)

    def intervals(self, level: float) -> Floats:
        """A row (low, high) for each coefficient."""
        reach = self.margin(level) * self.standard_errors
        return self.coefficients[:, None] + np.outer(reach, [-1, 1])

    @cached_property
    def p_values(self) -> Floats | None:
        if not self.standard_errors.all():
            return None
        ratios = -np.abs(self.coefficients / self.standard_errors)
        tail = special.stdtr(self.freedom, ratios) if self.freedom else special.ndtr(ratios)
        return np.asarray(2 * tail, dtype=float)

    def joint_p_value(self, last: int) -> float | None:
        """Tests that the `last` coefficients are all 0: by F, or by χ² without `freedom`."""
        errors = self.standard_errors[-last:]
        if not errors.all():
            return None
        root, ratios = self._root[-last:] / errors[:, None], self.coefficients[-last:] / errors
        whitened, _, rank, _ = np.linalg.lstsq(root, ratios, rcond=1e-10)
        if rank < last:
            return None
        wald = float(whitened @ whitened)
        if self.freedom:
            return float(special.fdtrc(last, self.freedom, wald / last))
        return float(special.chdtrc(last, wald))

    def reach(self, columns: Floats, level: float) -> Floats:
        """Half the width of the confidence interval for the linear predictor at each row."""
        spread = self.design.working(columns) @ self.working_root
        return np.asarray(self.margin(level) * np.linalg.norm(spread, axis=1))


def classical_inference(fit: LinearFit) -> Inference | None:
    if fit.coefficients is None or fit.residual_sd is None:
        return None
    root = fit.residual_sd * fit.working_root
    return Inference(fit.design, fit.coefficients, root, fit.degrees_of_freedom)


def robust_inference(fit: LinearFit) -> Inference | None:
    """HC3 (MacKinnon and White, 1985), which is undefined if a row has leverage 1."""
    if fit.coefficients is None or fit.row_leverage.max() > _FULL_LEVERAGE:
        return None
    basis = fit.design.working(fit.predictors) @ fit.working_root
    scaled = basis * (fit.residuals / (1 - fit.row_leverage))[:, None]
    root = fit.working_root @ np.asarray(np.linalg.qr(scaled, mode="r")).T
    return Inference(fit.design, fit.coefficients, root, fit.degrees_of_freedom)


def standardised_residuals(fit: LinearFit) -> Floats:
    """R's `rstandard`: NaN where the leverage is 1 or the fit is perfect."""
    room = np.where(fit.row_leverage > _FULL_LEVERAGE, np.nan, 1 - fit.row_leverage)
    return np.asarray(fit.residuals / ((fit.residual_sd or np.nan) * np.sqrt(room)))


def normal_aic(fit: LinearFit) -> float | None:
    """σ counts as a parameter, as in R. A perfect fit has no greatest likelihood."""
    n = len(fit.residuals)
    if not fit.sse:
        return None
    return n * (math.log(2 * math.pi) + math.log(fit.sse) - math.log(n) + 1) + 2 * (fit.rank + 1)
