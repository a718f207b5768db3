"""Metropolis, Gibbs and Hamiltonian chains. A chain made in parts is the same as one made whole."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.mcmc.likelihoods import Point, as_point
from estimgui.stats.mcmc.posterior import Posterior
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import uniform_samples


class Tuning(NamedTuple):
    step_size: float
    """In widths of the posterior's peak."""
    leapfrog_steps: int


@dataclass(frozen=True, eq=False)
class Chain:
    points: Floats
    """A row for the start, and one for each step."""
    proposals: Floats
    log_ratios: Floats
    uniforms: Floats
    """A proposal is accepted if its uniform number is below its ratio."""
    unconstrained: Point | None = None
    """A Hamiltonian chain's last point, with the digits that it needs to go on."""

    @classmethod
    def at(cls, start: Sequence[float]) -> "Chain":
        points = np.array([start], float)
        return cls(points, points[:0], np.empty(0), np.empty(0))

    @property
    def end(self) -> Point:
        return as_point(self.points[-1].tolist())

    def extended(
        self, points: Floats, proposals: Floats, log_ratios: Floats, noise: Floats
    ) -> "Chain":
        return Chain(
            np.concatenate([self.points, points]),
            np.concatenate([self.proposals, proposals]),
            np.concatenate([self.log_ratios, log_ratios]),
            np.concatenate([self.uniforms, noise[:, 3]]),
        )

    @cached_property
    def accepted(self) -> Bools:
        return np.asarray(np.log(self.uniforms) < self.log_ratios)

    def acceptance_probability(self, index: int) -> float:
        return math.exp(min(self.log_ratios[index], 0))


@lru_cache(maxsize=8)
def chain_noise(seed: int, chain: int, steps: int) -> Floats:
    """Four uniform numbers for each step; the last one decides on the proposal."""
    return uniform_samples(seed, range(chain, chain + 1), 4 * steps, "chain").reshape(steps, 4)


def _reported(*columns: Floats) -> Iterator[Iterator[Any]]:
    for rows in batches(len(columns[0]), 1, 500):
        yield zip(*(each[rows.start : rows.stop].tolist() for each in columns), strict=True)


@np.errstate(all="ignore")
def metropolis(posterior: Posterior, chain: Chain, tuning: Tuning, noise: Floats) -> Chain:
    """A normal random walk on the parameters as named, so the ratio is the textbook's."""
    jumps = ndtri(noise[:, :2]) * as_point((tuning.step_size * posterior.exact.widths).tolist())
    log_density, (a, b), thresholds = posterior.log_density, chain.end, np.log(noise[:, 3])
    height, record = log_density(a, b), []
    for batch in _reported(*jumps.T, thresholds):
        for across, up, threshold in batch:
            new_height = log_density(a + across, b + up)
            record.append(log_ratio := new_height - height)
            if threshold < log_ratio:
                a, b, height = a + across, b + up, new_height
    # The same additions in the same order give the same points.
    log_ratios, size = np.fromiter(record, float), posterior.size
    moves = np.where((thresholds < log_ratios)[:, None], jumps[:, :size], 0)
    points = np.concatenate([chain.points[-1:], moves]).cumsum(axis=0)
    return chain.extended(points[1:], points[:-1] + jumps[:, :size], log_ratios, noise)


def gibbs(posterior: Posterior, chain: Chain, tuning: Tuning, noise: Floats) -> Chain:
    """Each parameter in turn, from its conditional distribution on the exact posterior's grid."""
    axes, (firsts, seconds) = posterior.exact.axes, posterior.exact.conditionals
    column = int(axes[1].ends[1:-1].searchsorted(chain.end[1])) if posterior.size == 2 else 0
    cells: list[int] = []
    for batch in _reported(noise[:, 0], noise[:, 1]):
        for one, other in batch:
            row = bisect_left(firsts[column], one)
            column = bisect_left(seconds[row], other)
            cells += (row, column)
    draws = np.empty((len(noise), posterior.size))
    for index, axis in enumerate(axes):
        places = np.array(cells[index::2]) + noise[:, 2 + index]
        draws[:, index] = axis.theta(np.interp(places, np.arange(len(axis.edges)), axis.edges))
    return chain.extended(draws, draws, np.zeros(len(noise)), noise)


def unconstrained_widths(posterior: Posterior) -> list[float]:
    triples = zip(posterior.transforms, posterior.exact.peak, posterior.exact.widths, strict=False)
    return [width / each.at(each.unconstrained(at))[1] for each, at, width in triples]


def _momenta_and_lengths(posterior: Posterior, tuning: Tuning, noise: Floats) -> list[Floats]:
    """Each step's two momenta and two leapfrog lengths. These vary, so no path repeats a cycle."""
    widths = as_point(unconstrained_widths(posterior))
    lengths = np.outer(widths, tuning.step_size * (0.7 + 0.6 * noise[:, 2]))
    return [*ndtri(noise[:, :2]).T, *lengths]


def _leapfrog(
    posterior: Posterior, path: list[Point], steps: int, p: float, q: float, du: float, dv: float
) -> tuple[float, float]:
    """Extends `path`. Gives its end's log density and the kinetic energy lost; −∞ if it fails."""
    gradient, (u, v), before = posterior.gradient, path[0], p * p + q * q
    try:
        slope_u, slope_v = gradient(u, v)
        p, q = p - du * slope_u * 0.5, q - dv * slope_v * 0.5
        for _ in range(steps):
            p += du * slope_u
            q += dv * slope_v
            u += du * p
            v += dv * q
            if not isfinite(u + v):
                return -math.inf, 0
            slope_u, slope_v = gradient(u, v)
            path.append((u, v))
        p, q = p + du * slope_u * 0.5, q + dv * slope_v * 0.5
        lost = (before - p * p - q * q) * 0.5
        return (posterior.log_unconstrained(u, v), lost) if isfinite(lost) else (-math.inf, 0)
    except (ArithmeticError, ValueError):
        return -math.inf, 0


def _constrained(posterior: Posterior, rows: Floats) -> Floats:
    columns = zip(posterior.transforms, rows.T[: posterior.size], strict=False)
    return np.column_stack([each.constrained(column) for each, column in columns])


def _unconstrained(posterior: Posterior, point: Point) -> Point:
    first, second = posterior.transforms
    return first.unconstrained(point[0]), second.unconstrained(point[1])


@np.errstate(all="ignore")
def hamiltonian(posterior: Posterior, chain: Chain, tuning: Tuning, noise: Floats) -> Chain:
    """On the unconstrained scale, where no path meets a limit (Neal, 2011)."""
    here = chain.unconstrained or _unconstrained(posterior, chain.end)
    height, thresholds = posterior.log_unconstrained(*here), np.log(noise[:, 3])
    record: list[float] = []
    for batch in _reported(*_momenta_and_lengths(posterior, tuning, noise), thresholds):
        for p, q, du, dv, threshold in batch:
            path = [here]
            new_height, lost = _leapfrog(posterior, path, tuning.leapfrog_steps, p, q, du, dv)
            record += path[-1]
            record.append(log_ratio := new_height - height + lost)
            if threshold < log_ratio:
                here, height = path[-1], new_height
    table = np.fromiter(record, float).reshape(-1, 3)
    proposals, log_ratios = _constrained(posterior, table), table[:, 2]
    latest = np.maximum.accumulate(np.arange(1, len(noise) + 1) * (thresholds < log_ratios))
    points = np.concatenate([chain.points[-1:], proposals])[latest]
    return replace(chain.extended(points, proposals, log_ratios, noise), unconstrained=here)


@np.errstate(all="ignore")
def _leapfrog_path(posterior: Posterior, ends: Floats, tuning: Tuning, noise: Floats) -> Floats:
    path = [_unconstrained(posterior, as_point(ends[0].tolist()))]
    drawn = (each.item() for each in _momenta_and_lengths(posterior, tuning, noise[None]))
    _leapfrog(posterior, path, tuning.leapfrog_steps, *drawn)
    return _constrained(posterior, np.array(path))


def _corner_path(posterior: Posterior, ends: Floats, tuning: Tuning, noise: Floats) -> Floats:
    return np.array([ends[0], [ends[1, 0], *ends[0, 1:]], ends[1]])


@dataclass(frozen=True)
class Sampler:
    label: str
    extend: Callable[[Posterior, Chain, Tuning, Floats], Chain]
    """By a step for each row of noise."""
    path: Callable[[Posterior, Floats, Tuning, Floats], Floats]
    """From a step's start and proposal, and its noise, to the way between them."""
    step_size: float | None = None
    """A good one; None if the sampler proposes nothing that could be rejected."""
    uses_gradient: bool = False


SAMPLERS = {
    "metropolis": Sampler("Metropolis", metropolis, lambda posterior, ends, *_: ends, 2.0),
    "gibbs": Sampler("Gibbs", gibbs, _corner_path),
    "hamiltonian": Sampler("Hamiltonian", hamiltonian, _leapfrog_path, 0.35, uses_gradient=True),
}
