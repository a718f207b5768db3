"""A `Family` from three typed texts.

    weibull = typed_family("k/s * (x/s)^(k-1) * exp(-(x/s)^k)", "k > 0, s > 0", "x > 0")

Making one is cheap, and its `parameters` and `discrete` need no formula. All else compiles and
verifies the density on first use, which may raise InputError, so it belongs in a view's `compute`.
A view gets its family from `model.common.families.FamilySettings`.
"""

import math
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from estimgui.formulas.ranges import Range, read_parameters, read_support
from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.families.base import (
    ExactMoments,
    Family,
    LogLikelihoodSurface,
    Parameter,
    Theta,
    Thetas,
)
from estimgui.stats.families.typed.climbing import data_limits, logliks, slopes
from estimgui.stats.families.typed.density import Density
from estimgui.stats.families.typed.quadrature import QuadratureTable, continuous, discrete
from estimgui.stats.families.typed.search import (
    Maxima,
    best_given,
    find_maxima,
    fit_rows,
    has_spike,
    is_best_given,
)
from estimgui.stats.inference.likelihood import inverse
from estimgui.stats.progress import report
from estimgui.text.messages import InputError
from estimgui.text.numbers import show
from estimgui.text.precision import without_residue

_TRIALS = np.array([1.3, 2.9, 0.7, 4.6, 1.9, 0.35, 7.0])
_SAME_INTEGRAL = 5e-4


def _parameter(each: Range, place: int) -> Parameter:
    low, high = each.limits
    if math.isfinite(high - low):
        hair = 1e-3 * (high - low)
        default, usual = (low + high) / 2, (low + 10 * hair, high - 10 * hair)
        simulable = low + hair, high - hair
    elif math.isfinite(low):
        default, usual, simulable = low + 2, (low + 0.2, low + 20), (low + 1e-9, low + 1e9)
    elif math.isfinite(high):
        default, usual, simulable = high - 2, (high - 20, high - 0.2), (high - 1e9, high - 1e-9)
    else:
        default, usual, simulable = float(place), (-10.0, 10.0), (-1e9, 1e9)
    return Parameter(each.name, each.symbol, "parameter", default, usual, (low, high), simulable)


def _is_definite(matrix: Floats, least: float) -> bool:
    if not (np.isfinite(matrix).all() and (matrix.diagonal() > 0).all()):
        return False
    units = np.sqrt(matrix.diagonal())
    return bool(np.linalg.eigvalsh(matrix / units / units[:, None])[0] > least)


class TypedFamily(Family):
    key = "custom"
    label = "typed"
    is_typed = True
    has_moment_estimates = False
    no_curvature = "The maximum is on a boundary, at a corner or on a flat ridge."

    def __init__(self, density: str, parameters: str, support: str) -> None:
        self._text, self._ranges = density, read_parameters(parameters)
        self._support = read_support(support)
        self.parameters = tuple(_parameter(each, i) for i, each in enumerate(self._ranges))
        self.discrete = self._support.is_whole
        self.support = f"in the support {support}"
        self._table = lru_cache(16)(self._tabulate)
        self._maxima = lru_cache(4)(lambda data: self._search(np.frombuffer(data)))

    @cached_property
    def density(self) -> Density:
        """As typed, so perhaps without a constant factor."""
        return Density(self._text, self._ranges, self._support)

    def _tabulate(self, theta: tuple[float, ...]) -> QuadratureTable | None:
        low, high = map(float, self.density.ends(theta))
        if not low < high + self.discrete:
            return None
        log_density = partial(self.density, theta=theta)
        if self.discrete:
            return discrete(log_density, low, high)
        return continuous(log_density, low, high, np.array(theta))

    @cached_property
    def _trials(self) -> dict[tuple[float, ...], QuadratureTable]:
        """Members that are spread over the ranges, and whose integrals could be worked out."""
        columns = []
        for place, (low, high) in enumerate(self.density.limits):
            sizes = np.roll(_TRIALS, -place * (place + 1) // 2)
            if math.isfinite(high - low):
                columns.append(low + (high - low) * sizes / (sizes + 2))
            else:
                start = low if math.isfinite(low) else high if math.isfinite(high) else -0.5
                columns.append(start + (-sizes if math.isfinite(high) else sizes))
        found = {}
        for theta in map(tuple, np.transpose(columns).tolist()):
            if (table := self._table(theta)) and table.is_whole:
                found[theta] = table
            report(0)
        if len(found) < 2:
            raise InputError(
                "The density does not have a finite, positive integral over its support; correct "
                "the density, the support or the ranges of the parameters."
            )
        return found

    def _named(self, theta: Theta) -> str:
        pairs = zip(self.parameters, theta, strict=True)
        return ", ".join(f"{each.symbol} = {show(value)}" for each, value in pairs)

    def _compare_integral(self, theta: Theta, table: QuadratureTable) -> None:
        first, known = next(iter(self._trials.items()))
        if table.is_whole and abs(table.log_total - known.log_total) > _SAME_INTEGRAL:
            if self.discrete and self._support.high in [each.name for each in self._ranges]:
                raise InputError(
                    f"The sum of the density changes with {self._support.high}, because a "
                    "parameter cannot be limited to whole numbers; use a continuous support, "
                    f"such as 0 < x <= {self._support.high}."
                )
            one, other = (show(math.exp(min(t.log_total, 700)), 4) for t in (known, table))
            raise InputError(
                f"The density integrates (or sums) to {one} at {self._named(first)} but to "
                f"{other} at {self._named(theta)}, so its MLE would be wrong; include every "
                "factor that depends on a parameter, and check the support and the ranges."
            )

    @cached_property
    def log_integral(self) -> float:
        """Of the formula as typed; exactly 0 if it is a whole density."""
        for theta, table in self._trials.items():
            self._compare_integral(theta, table)
        total = float(np.median([table.log_total for table in self._trials.values()]))
        return total if abs(total) > 1e-5 else 0.0

    def check_member(self, theta: Theta) -> None:
        _ = self.log_integral
        if not ((table := self._table(tuple(theta))) and table.is_whole):
            raise InputError(
                f"At {self._named(theta)} the density has no integral that can be computed; "
                "choose other values of the parameters."
            )
        self._compare_integral(theta, table)

    def check_fit(self, theta: Theta) -> None:
        """The data may lead to parameters far from those at which the integral was verified."""
        if (table := self._table(tuple(theta))) and max(map(abs, theta)) < 1e9:
            self._compare_integral(theta, table)

    def _score_moments(self, theta: Theta, table: QuadratureTable) -> tuple[Floats, Floats]:
        kept = table.log_weights > -45
        scores = self.density.derivatives(table.x[kept], theta)[: len(theta)]
        weights = np.exp(table.log_weights[kept])
        with np.errstate(all="ignore"):
            return scores @ weights, (scores * weights) @ scores.T

    @cached_property
    def is_identifiable(self) -> bool:
        names = self.density.names
        inner = [j for j, name in enumerate(names) if name not in self.density.moving]
        if not inner or (self.density.has_corners and {*names} <= {*self.density.formula.names}):
            return True
        products = (self._score_moments(*each)[1] for each in self._trials.items())
        return any(
            _is_definite(each[np.ix_(inner, inner)], 1e-10) or not np.isfinite(each).all()
            for each in products
        )

    def allows(self, x: Floats) -> Bools:
        return self.density.allows(x)

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        return self.density(x, theta) - self.log_integral

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        table = self._table(tuple(theta))
        return table.quantile(u) if table else np.full(np.shape(u), np.nan)

    def median(self, theta: Theta) -> float:
        low, middle, high = self.quantile(np.array([0.25, 0.5, 0.75]), theta).tolist()
        return without_residue(middle, min(-low, high), 1e-7)

    def sample(self, uniforms: Floats, theta: Theta) -> Floats:
        self.check_member(theta)
        return self.quantile(uniforms, theta)

    def curve_points(self, theta: Theta, low: float, high: float) -> tuple[Floats, Floats]:
        """Quantiles would cost a new table on every frame of a drag."""
        inner = np.append(np.linspace(low, high, 99)[1::2], theta)
        middle = np.linspace(0.8 * low + 0.2 * high, 0.2 * low + 0.8 * high, 47)
        return np.append(inner, middle), np.array(self.density.ends(theta), float)

    def _moment(self, theta: Theta, order: int) -> float | None:
        table = self._table(tuple(theta))
        if table is None or (mean := table.moment(1)) is None:
            return None
        return mean if order == 1 else table.moment(order, mean)

    def mean(self, theta: Theta) -> float | None:
        return self._moment(theta, 1)

    def variance(self, theta: Theta) -> float | None:
        return self._moment(theta, 2)

    def kurtosis(self, theta: Theta) -> float | None:
        variance, fourth = self.variance(theta), self._moment(theta, 4)
        return None if not variance else math.inf if fourth is None else fourth / variance**2

    def median_moments(self, n: int, theta: Theta) -> ExactMoments:
        """Not known where the tails are heavy, or the whole numbers too many to list."""
        spread = self.variance(theta)
        is_known = spread is not None and not (self.discrete and self.kurtosis(theta) == math.inf)
        if not is_known or (self.discrete and (spread or 0) > 1e6):
            return ExactMoments()
        return super().median_moments(n, theta)

    def _search(self, x: Floats) -> Maxima:
        found = find_maxima(self.density, x)
        may_spike = self.density.may_be_mixture and len(found.peaks)
        if may_spike and has_spike(self.density, x, found.peaks[0]):
            return replace(found, rises_elsewhere=True)
        return found

    def maxima(self, x: Floats) -> Maxima:
        _ = self.log_integral
        return self._maxima(np.ascontiguousarray(x, float).tobytes())

    def mle(self, samples: Floats) -> Floats:
        missing = np.full((len(samples), len(self.parameters)), np.nan)
        if not self.is_identifiable:
            return missing
        if len(samples) > 1:
            _ = self.log_integral
            return fit_rows(self.density, samples)
        return peaks[:1] if len(peaks := self.maxima(samples[0]).peaks) else missing

    def check_estimable(self, theta: Theta) -> None:
        self.check_member(theta)
        may_be_irregular = self.density.moving or self.density.has_corners
        if not (self.is_identifiable and (may_be_irregular or self.information(theta) is not None)):
            raise InputError(
                f"At {self._named(theta)} the parameters cannot be told apart; remove a "
                "parameter, or choose other true values."
            )

    def why_no_maximum(self, x: Floats) -> str:
        if not self.is_identifiable:
            return (
                "The parameters cannot be told apart: different values of them give the same "
                "distribution. Remove a parameter."
            )
        if np.isnan(self.maxima(x).best).any():
            return "No values of the parameters were found at which these data are possible."
        return "The likelihood keeps rising as a parameter moves towards an end of its range."

    def flat_top(self, x: Floats) -> tuple[float, float] | None:
        mle = self.mle(x[None])[0]
        if not (self.density.has_corners and x.min() < mle[0] < x.max()):
            return None
        theta = np.tile(mle, (3, 1))
        theta[:2, 0] = x[x < mle[0]].max(), x[x > mle[0]].min()
        is_flat = np.ptp(logliks(self.density, x[None], theta[None])) < 1e-9
        return (float(theta[0, 0]), float(theta[1, 0])) if is_flat else None

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        density, mle, constant = self.density, self.mle(x[None])[0], len(x) * self.log_integral
        low, high = density.limits.T

        def height(theta: Thetas) -> Floats:
            points = np.stack(np.broadcast_arrays(*theta), axis=-1)
            heights = logliks(density, x[None], points.reshape(-1, 1, len(mle))) - constant
            is_inside = ((points >= low) & (points <= high)).all(axis=-1)
            return np.where(is_inside, heights.reshape(is_inside.shape), -np.inf)

        covariance = None
        if (observed := self.observed_information(x, mle.tolist())) is not None:
            covariance = inverse(observed)
            widths = np.sqrt(covariance.diagonal())
        else:
            steps = 10.0 ** np.arange(-30, 30, 0.25)
            moves = np.multiply.outer(np.outer([-1, 1], steps), np.eye(len(mle)))
            drops = height(mle.tolist()) - height(list(np.moveaxis(mle + moves, -1, 0)))
            widths = steps[(drops.min(axis=0) > 0.5).argmax(axis=0)]
            if density.has_formula_end:  # Both ends may hold a parameter until another moves too.
                widths = np.where(widths < 1e-11 * np.abs(x).max(), np.ptp(x) / len(x), widths)
        maximise = partial(best_given, density, x, mle, covariance)
        is_smooth = len(mle) > 2 and not (density.has_corners or density.moving)
        is_best = partial(is_best_given, density, x) if is_smooth else None
        return LogLikelihoodSurface(height, None, maximise, tuple(widths.tolist()), is_best)

    def information(self, theta: Theta) -> Floats | None:
        if self.density.moving or (table := self._table(tuple(theta))) is None:
            return None
        means, products = self._score_moments(theta, table)
        # In a regular family the score has mean 0.
        is_regular = _is_definite(products, 1e-12) and (means**2 < 1e-5 * products.diagonal()).all()
        may_diverge = self.density.has_corners or np.equal(theta, self.density.limits.T).any()
        is_cusp = is_regular and may_diverge and self._has_cusp(theta, table)
        return products if is_regular and not is_cusp else None

    def _has_cusp(self, theta: Theta, table: QuadratureTable) -> bool:
        """Where the information is infinite, values of almost no probability give much of it."""
        kept = table.log_weights > -45
        weights = np.exp(table.log_weights[kept])
        for score in self.density.derivatives(table.x[kept], theta)[: len(theta)]:
            order = np.argsort(-np.abs(score))
            parts = (weights * score**2)[order]
            if parts[weights[order].cumsum() < 1e-5].sum() > 0.2 * parts.sum():
                return True
        return False

    def observed_information(self, x: Floats, mle: Theta) -> Floats | None:
        theta = np.array([mle], float)
        (gradient,), (information,), _ = slopes(self.density, x[None], theta)
        is_on_end = (theta == np.array(data_limits(self.density, x[None]))).any()
        if is_on_end or not _is_definite(information, 1e-13):
            return None
        return information if (gradient**2 < 1e-4 * information.diagonal()).all() else None

    def drop_freedom(self, index: int) -> int:
        return 2 if self.density.names[index] in self._jump_parameters else 1

    @cached_property
    def _jump_parameters(self) -> set[str]:
        """The parameters that move an end at which the density jumps, whatever the others are."""
        density = self.density
        if self.discrete or not density.moving:
            return set()
        logs = np.array([density(np.array(density.ends(t), float), t) for t in self._trials])
        jumps = (np.abs(logs) < 25).all(axis=0)
        return {name for side in np.flatnonzero(jumps) for name in density.end_names[side]}


@lru_cache(maxsize=32)
def typed_family(density: str, parameters: str, support: str) -> TypedFamily:
    """The same texts give the same object, so it is compiled once and can be a cache key."""
    return TypedFamily(density, parameters, support)
