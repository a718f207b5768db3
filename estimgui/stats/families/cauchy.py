"""The Cauchy family, whose likelihood is easiest on the unit disc.

Standardise by any location and scale, and map z to (z − i)/(z + i). The data land on the unit
circle, at e, and each (location + i·scale) lands inside it, at a. The log-likelihood is then
Σ log((1 − |a|²)/|e − a|²) plus a constant, and the centre is its one peak when the e average 0.
"""

import math

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Floats
from estimgui.stats.families.base import (
    ExactMoments,
    FitMethod,
    LogLikelihoodSurface,
    Parameter,
    Theta,
    Thetas,
)
from estimgui.stats.families.location_scale import LOCATION, LocationScale, row_medians
from estimgui.stats.optimization.roots import find_peaks

Complexes = NDArray[np.complex128]

# The power series in `a` is exact to rounding with this many terms inside this radius.
_TERMS, _RADIUS = 48, 0.5


def _to_disc(z: Floats | Complexes) -> Complexes:
    return np.asarray((z - 1j) / (z + 1j))


def _disc_means(z: Floats) -> tuple[Complexes, Complexes]:
    """Each row's means of e and e², in real arithmetic, which is several times quicker."""
    w = z * z
    w += 1
    np.reciprocal(w, out=w)
    v, ones = z * w, np.ones(z.shape[-1])
    once = (w @ ones + 1j * (v @ ones)) / len(ones)
    twice = (np.einsum("...i,...i", w, w) + 1j * np.einsum("...i,...i", w, v)) / len(ones)
    return np.asarray(1 - 2 * once, complex), 1 + 8 * (twice - once.real) - 4j * once.imag


def _maximise(samples: Floats, location: Floats, scale: Floats) -> None:
    """Damped Newton steps on the disc, in place, each row until it has settled."""
    moving = np.arange(len(samples))
    for _ in range(500):
        first, second = _disc_means(
            (samples[moving] - location[moving, None]) / scale[moving, None]
        )
        damping = 1 + 1.5 * np.abs(first) + 1e-14
        step = (damping * first + second * first.conj()) / (damping**2 - np.abs(second) ** 2)
        moved = 1j * (1 + step) / (1 - step)
        location[moving] += scale[moving] * moved.real
        scale[moving] *= moved.imag
        moving = moving[np.abs(step) > 1e-7]
        if not len(moving):
            return


class Cauchy(LocationScale):
    key = "cauchy"
    label = "Cauchy"
    parameters = (LOCATION, Parameter("scale", "γ", "scale", 1.0, (0.1, 10.0)))
    no_maximum = "Half or more of the values are equal, so the likelihood has no single maximum."
    unit_information = (0.5, 0.5)

    def unit_log_density(self, z: Floats) -> Floats:
        return -np.log1p(z * z) - math.log(math.pi)

    def unit_quantile(self, u: Floats) -> Floats:
        return np.tan(np.pi * (u - 0.5))

    def mle(self, samples: Floats) -> Floats:
        ordered, half = np.sort(samples, axis=1), (samples.shape[1] + 1) // 2
        peaked = (ordered[:, half - 1 :] > ordered[:, : ordered.shape[1] - half + 1]).all(axis=1)
        median = row_medians(ordered[peaked])
        centred = ordered[peaked] - median[:, None]
        location, scale = np.zeros_like(median), row_medians(np.abs(centred))
        _maximise(centred, location, scale)
        estimates = np.full((len(samples), 2), np.nan)
        estimates[peaked] = np.column_stack([median + location, scale])
        return estimates

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        n, (centre, spread) = len(x), self.mle(x[None])[0]
        top = self.log_density(x, (centre, spread)).sum()
        series = np.zeros(_TERMS + 1, complex)
        radius = _RADIUS if n > _TERMS else 0.0
        if radius:
            e, powers = _to_disc((x - centre) / spread).conj(), np.ones(n, complex)
            for k in range(1, _TERMS + 1):
                powers *= e
                series[-1 - k] = 2 * powers.sum() / k

        def summed(location: Floats, scale: Floats) -> Floats:
            location, scale = location.reshape(-1, 1), scale.reshape(-1, 1)
            heights, rows = np.empty(len(scale)), 1 + 65_536 // n
            for start in range(0, len(scale), rows):
                part = slice(start, start + rows)
                heights[part] = self.log_density(x, (location[part], scale[part])).sum(axis=1)
            return heights

        def height(theta: Thetas) -> Floats:
            location, scale = np.broadcast_arrays(*theta)
            if not radius:
                return summed(location, scale).reshape(scale.shape)
            a = _to_disc((location - centre + 1j * scale) / spread)
            near = np.abs(a) < radius
            heights = np.empty(a.shape)
            rise = np.polyval(series, a[near]).real + n * np.log1p(-(np.abs(a[near]) ** 2))
            heights[near], heights[~near] = top + rise, summed(location[~near], scale[~near])
            return heights

        def conditional_mle(index: int, values: Floats) -> Floats:
            if index == 0 and not radius:
                return self.best_other(x - values[:, None], 0, 0.0)
            held, steps = values[:, None], np.linspace(-1, 1, 13)
            if index == 0:
                reach = np.minimum(0.01 + 6 * np.abs(held - centre) / spread, 12)
                grid = np.log(np.hypot(spread, held - centre)) + reach * steps
                return np.exp(find_peaks(lambda logs: height((held, np.exp(logs))), grid))
            reach = np.maximum(spread, held) * (0.01 + 2 * np.abs(np.log(held / spread)))
            grid = centre + reach * steps
            if not radius:
                # At a small scale, every observation makes a peak of its own.
                grid = np.sort(np.hstack([grid, np.tile(np.unique(x), (len(values), 1))]))
            return find_peaks(lambda locations: height((locations, held)), grid)

        return LogLikelihoodSurface(height, conditional_mle)

    def best_other(self, samples: Floats, index: int, value: float) -> Floats:
        if index:
            # At a small scale the likelihood has several peaks.
            grid = np.quantile(samples, np.linspace(0, 1, 13), axis=1).T
            return find_peaks(
                lambda at: self.log_density(samples[:, None], (at[..., None], value)).sum(axis=2),
                grid,
            )
        centred = samples - value
        scale = row_medians(np.abs(centred))
        for _ in range(50):
            first, second = _disc_means(centred / scale[:, None])
            step = (2 * first.real / (1 - second.real)).clip(-1, 1)
            scale *= np.exp(step)
            if not np.abs(step).max(initial=0) > 1e-4:
                break
        return scale

    def observed_information(self, x: Floats, mle: Theta) -> Floats:
        return np.asarray(self.observed_informations(x[None], np.array([mle]))[0])

    def observed_informations(self, samples: Floats, mles: Floats) -> Floats:
        second = _disc_means((samples - mles[:, :1]) / mles[:, 1:])[1]
        unit = np.array([[1 + second.real, second.imag], [second.imag, 1 - second.real]])
        return np.asarray(samples.shape[1] * unit / (2 * mles[:, 1] ** 2)).T

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        return ExactMoments(theta[index], math.inf if n == 3 else None) if n > 2 else ExactMoments()

    def median_moments(self, n: int, theta: Theta) -> ExactMoments:
        if n < 5:
            return ExactMoments(theta[0] if n > 2 else math.nan, math.inf)
        return super().median_moments(n, theta)
