"""From settings and columns to the MAP, its path and the least-squares fit that it shrinks."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import require_simulated_columns
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.panels.shrinkage.common.settings import LARGEST, NOISE_SD, SMALLEST, ShrinkageSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import LinearFit, fit_least_squares
from estimgui.stats.regression.penalised import PenalisedProblem, penalised_problem
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count, show

_SIMULATED_SCALE = 0.7
_PATH_POINTS = 48


@dataclass(frozen=True)
class ShrinkageFit:
    """Slopes are on the scale that the prior sees. What the data leave open is None."""

    names: tuple[str, ...]
    problem: PenalisedProblem
    sigma: float
    usual_sigma: float
    """What σ is when it is not set."""
    scale: float | None
    penalty: float
    slopes: Floats | None
    ols: Floats | None
    truth: Floats | None
    penalties: Floats
    path: Floats
    notices: tuple[Notice, ...]

    @property
    def kept(self) -> int:
        return 0 if self.slopes is None else int(np.count_nonzero(self.slopes))

    def in_own_units(self, slopes: Floats | None) -> Floats | None:
        return None if slopes is None else self.problem.coefficients(slopes)

    def distance(self, slopes: Floats | None) -> float | None:
        """From the truth, on the prior's scale."""
        if slopes is None or self.truth is None:
            return None
        return float(np.linalg.norm(slopes - self.truth))

    def quantities(self) -> dict[str, object]:
        found: dict[str, object] = {
            "map": self.in_own_units(self.slopes),
            "ols": self.in_own_units(self.ols),
            "penalty": self.penalty,
            "sigma": self.sigma,
            "nonzero": None if self.slopes is None else self.kept,
            "rss": float(self.problem.rss(self.path[0] if self.slopes is None else self.slopes)),
        }
        if self.scale is not None:
            found["scale"] = self.scale
        if self.truth is not None:
            found["map_distance"] = self.distance(self.slopes)
            found["ols_distance"] = self.distance(self.ols)
        return found


_reduced: Memo[tuple[PenalisedProblem, LinearFit]] = Memo(2)


def _reduce(
    sample: Sample, keys: tuple[str, ...], names: tuple[str, ...], standardize: bool
) -> tuple[PenalisedProblem, LinearFit]:
    x, y = np.hstack([sample.matrix(key) for key in keys]), sample["y"]
    plain = fit_least_squares(x, y, names)
    return penalised_problem(x, y, standardize), plain


def _usual_sigma(settings: ShrinkageSettings, plain: LinearFit) -> float:
    if is_simulated(settings):
        return NOISE_SD
    spread = (plain.total_squares / (len(plain.fitted) - 1)) ** 0.5
    return min(max(plain.residual_sd or spread or 1.0, SMALLEST), LARGEST)


def _starting_scale(settings: ShrinkageSettings, problem: PenalisedProblem) -> float:
    """For a table, a round fraction of the steepest slope that any predictor has alone."""
    squares = np.sum(problem.root**2, axis=0)
    alone = np.abs(problem.target @ problem.root)[squares > 0] / squares[squares > 0]
    if is_simulated(settings) or not alone.any():
        return _SIMULATED_SCALE
    return min(max(float(f"{alone.max() / 10:.0e}"), SMALLEST), LARGEST)


def fit_with_prior(settings: ShrinkageSettings, sample: Sample, *keys: str) -> ShrinkageFit:
    """`keys` are the settings that name the predictors."""
    if len(sample) < 2:
        raise InputError(
            f"A slope needs at least 2 rows, not {count(len(sample), 'row')}; add more."
        )
    names = tuple(name for key in keys for name in sample.names(key))
    require_simulated_columns(settings, sample, *keys, "y")
    problem, plain = _reduced.get(
        (sample, settings.standardize), lambda: _reduce(sample, keys, names, settings.standardize)
    )
    prior = settings.slope_prior
    usual_sigma, notices = _usual_sigma(settings, plain), []
    sigma = settings.sigma or usual_sigma
    if settings.sigma is None and not plain.residual_sd:
        text = (
            f"Least squares leaves no residuals to estimate σ from, so σ is set to {show(sigma)}."
        )
        notices.append(Notice("sigma_assumed", text))
    if settings.penalty is not None and prior.shrinks:
        scale, penalty = prior.scale(sigma, settings.penalty), settings.penalty
    else:
        scale = settings.scale or _starting_scale(settings, problem)
        penalty = prior.penalty(sigma, scale)

    ols = None if plain.coefficients is None else plain.coefficients[1:] * problem.units
    if plain.obstacle:
        notices += plain.notices_beside_a_penalty
        if prior.selects and problem.rank < min(len(sample) - 1, len(names)):
            text = "With collinear predictors the lasso can have several answers. One is shown."
            notices.append(Notice("maybe_not_unique", text))
    # Round ends keep the axis still while the data change a little.
    low, high = 2 * np.log10(prior.penalty_span(problem))
    penalties = np.logspace(np.floor(low) / 2, np.ceil(high) / 2, _PATH_POINTS)
    if prior.selects:
        penalties = np.union1d(penalties, problem.lasso_knots[1:])
    if prior.shrinks:
        penalties = np.union1d(penalties, penalty)
    path = prior.solve(problem, penalties)
    return ShrinkageFit(
        names,
        problem,
        sigma,
        usual_sigma,
        scale if prior.shrinks else None,
        penalty,
        path[np.searchsorted(penalties, penalty)] if prior.shrinks else ols,
        ols,
        settings.true_slopes() * problem.units if is_simulated(settings) else None,
        penalties,
        path,
        tuple(notices),
    )
