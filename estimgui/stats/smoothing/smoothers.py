"""Curve fits that are linear in y, each at a whole row of complexities at once.

Arrays run (level, sample, point). A fit that is not unique is NaN, and `defined` says which.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import legendre_p_all

from estimgui.stats.arrays import Bools, Floats

Curves = Callable[[Floats], Floats]

# A direction weaker than this, against the strongest, is mostly rounding error.
RANK_TOLERANCE = 1e-11


class Smoothers(Protocol):
    """One kind of fit on one set of x values, at several levels of complexity."""

    @property
    def defined(self) -> Bools: ...

    @property
    def freedom(self) -> Floats:
        """The trace of each smoother matrix: the effective number of parameters."""

    def fit(self, samples: Floats) -> Curves:
        """Fit each row of y values. The answer reads the fitted curves at any points."""

    def moments(self, signal: Floats, at: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of each prediction, when y is `signal` plus noise of variance 1."""

    def training_error(self, y: Floats) -> Floats:
        """The mean squared residual at each level."""


@dataclass(frozen=True)
class SpectralSmoothers:
    """Project y on orthonormal `directions`, then keep a share of each: its gain at that level.

    `extend` continues the directions from the design to any other points. Where the levels have
    directions of their own, both gain a leading axis of levels.
    """

    directions: Floats
    extend: Curves
    gains: Floats

    @property
    def defined(self) -> Bools:
        return np.isfinite(self.freedom)

    @property
    def freedom(self) -> Floats:
        return np.asarray(self.gains.sum(axis=1))

    def fit(self, samples: Floats) -> Curves:
        kept = self.gains[:, None, :] * (samples @ self.directions.mT)
        return lambda at: kept @ self.extend(at)

    def moments(self, signal: Floats, at: Floats) -> tuple[Floats, Floats]:
        basis, kept = self.extend(at), self.gains * (self.directions @ signal)
        return (kept[:, None] @ basis)[:, 0], (self.gains[:, None] ** 2 @ basis**2)[:, 0]

    def training_error(self, y: Floats) -> Floats:
        parts = self.directions @ y
        beyond = y - (parts[..., None, :] @ self.directions)[..., 0, :]
        total: Floats = (beyond**2).sum(axis=-1) + (((1 - self.gains) * parts) ** 2).sum(axis=-1)
        return total / len(y)


def _orthonormal_polynomials(x: Floats, degree: int) -> tuple[Floats, Curves]:
    """Polynomials orthonormal on x, as far as x has distinct values to tell them apart.

    Each is x times the last, less its parts along the earlier ones (Arnoldi's process). That
    stays accurate on skewed x, where any fixed basis is nearly collinear.
    """
    centre, reach = x.mean(), np.ptp(x) or 1.0
    scaled = (x - centre) / reach
    constant = len(x) ** -0.5
    rows = np.empty((min(degree + 1, len(x)), len(x)))
    rows[0] = constant
    recurrence: list[tuple[Floats, float]] = []
    for known in range(1, len(rows)):
        earlier = rows[:known]
        fresh = scaled * rows[known - 1]
        parts = earlier @ fresh
        fresh -= parts @ earlier
        # A second pass removes what rounding left behind.
        fresh -= (earlier @ fresh) @ earlier
        size = float(fresh @ fresh) ** 0.5
        if size < RANK_TOLERANCE:
            break
        rows[known] = fresh / size
        recurrence.append((parts, size))

    def extend(at: Floats) -> Floats:
        points = (at - centre) / reach
        values = np.empty((len(recurrence) + 1, len(at)))
        values[0] = constant
        for known, (parts, size) in enumerate(recurrence, 1):
            values[known] = (points * values[known - 1] - parts @ values[:known]) / size
        return values

    return rows[: len(recurrence) + 1], extend


def polynomials(x: Floats, degrees: Floats) -> SpectralSmoothers:
    """Least-squares polynomials of each degree."""
    directions, extend = _orthonormal_polynomials(x, int(degrees.max()))
    kept = np.arange(len(directions)) <= degrees[:, None]
    return SpectralSmoothers(
        directions, extend, np.where(degrees[:, None] < len(directions), kept, np.nan)
    )


def _principal_directions(features: Curves, x: Floats) -> tuple[Floats, Curves, Floats]:
    """The singular directions of the features at x, how to extend them, and their strengths."""
    left, strengths, right = np.linalg.svd(features(x).T, full_matrices=False)
    rank = int((strengths > RANK_TOLERANCE * strengths[0]).sum())
    mixing = right[:rank] / strengths[:rank, None]
    return left.T[:rank], lambda at: mixing @ features(at), strengths[:rank]


def chosen_powers(x: Floats, powers: tuple[int, ...]) -> SpectralSmoothers:
    """Least squares on just these powers of x, as one level. With none, the fit is zero."""
    if not powers:
        return SpectralSmoothers(
            np.zeros((1, len(x))), lambda at: np.zeros((1, len(at))), np.zeros((1, 1))
        )
    exponents = np.array(powers)[:, None]
    directions, extend, _ = _principal_directions(lambda at: at**exponents, x)
    gain = 1.0 if len(directions) == len(powers) else np.nan
    return SpectralSmoothers(directions, extend, np.full((1, len(directions)), gain))


def _shrunk_polynomial(x: Floats, degree: int, gains: Curves) -> SpectralSmoothers:
    """A free constant, plus the powers x to x^degree with `gains` by squared singular value."""

    def powers(at: Floats) -> Floats:
        return np.vander(at, degree + 1, increasing=True).T[1:]

    means = powers(x).mean(axis=1, keepdims=True)
    directions, extend, strengths = _principal_directions(lambda at: powers(at) - means, x)
    # Centring leaves rounding error, which is no direction even when it is all there is.
    real = strengths > RANK_TOLERANCE * len(x) ** 0.5
    constant = len(x) ** -0.5
    shares = gains(strengths[real] ** 2)
    return SpectralSmoothers(
        np.vstack([np.full(len(x), constant), directions[real]]),
        lambda at: np.vstack([np.full(len(at), constant), extend(at)[real]]),
        np.hstack([np.ones((len(shares), 1)), shares]),
    )


def ridge_polynomials(x: Floats, penalties: Floats, degree: int) -> SpectralSmoothers:
    """Minimise RSS + penalty·‖β‖² over the powers of x, which should lie in [−1, 1]."""
    return _shrunk_polynomial(x, degree, lambda squares: squares / (squares + penalties[:, None]))


def stopped_polynomials(x: Floats, steps: Floats, degree: int) -> SpectralSmoothers:
    """Gradient descent on the centred powers of x, from a flat line, stopped after `steps`.

    The learning rate is a quarter of the stability limit. Each direction then closes a fixed share
    of its gap at every step, so any step is known without walking to it.
    """

    def gains(squares: Floats) -> Floats:
        closed = 0.5 * squares / squares.max(initial=0.0)
        return np.asarray(-np.expm1(steps[:, None] * np.log1p(-closed)))

    return _shrunk_polynomial(x, degree, gains)


def minimum_norm_polynomials(x: Floats, degrees: Floats) -> Callable[[float], SpectralSmoothers]:
    """Legendre polynomials of any degree on distinct x in [−1, 1], by ridge penalty.

    The constant is free. Without a penalty, and with more coefficients than points, the fit is the
    one through every point whose other coefficients have the least sum of squares.
    """
    n, top = len(x), int(degrees.max())
    design: Floats = legendre_p_all(top, x)[0]
    means = design.mean(axis=1, keepdims=True)
    means[0] = 0
    design -= means
    directions = np.zeros((len(degrees), n, n))
    mixing = np.zeros((len(degrees), n, top + 1))
    directions[:, 0] = mixing[:, 0, 0] = n**-0.5
    squares = np.ones((len(degrees), n))
    resolved = np.ones((len(degrees), 1), dtype=bool)
    for level, degree in enumerate(degrees.astype(int)):
        left, strengths, right = np.linalg.svd(design[1 : degree + 1].T, full_matrices=False)
        rank = min(n - 1, int((strengths > RANK_TOLERANCE * strengths[0]).sum()))
        resolved[level] = rank == min(n - 1, degree)
        directions[level, 1 : rank + 1] = left.T[:rank]
        mixing[level, 1 : rank + 1, 1 : degree + 1] = right[:rank] / strengths[:rank, None]
        squares[level, 1 : rank + 1] = strengths[:rank] ** 2
    used = directions.any(axis=2)

    def extend(at: Floats) -> Floats:
        values: Floats = mixing @ (legendre_p_all(top, at)[0] - means)
        return values

    def penalised(penalty: float) -> SpectralSmoothers:
        gains = used * squares / (squares + penalty)
        gains[:, 0] = 1
        return SpectralSmoothers(
            directions, extend, np.where(resolved | (penalty > 0), gains, np.nan)
        )

    return penalised
