"""Metropolis, Gibbs and Hamiltonian chains. A longer chain begins with the shorter one."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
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

    @property
    def accepted(self) -> Bools:
        return np.asarray(np.log(self.uniforms) < self.log_ratios)

    def acceptance_probability(self, index: int) -> float:
        return math.exp(min(self.log_ratios[index], 0))


def chain_noise(seed: int, chain: int, steps: int) -> Floats:
    """Four uniform numbers for each step; the last one decides on the proposal."""
    return uniform_samples(seed, range(chain, chain + 1), 4 * steps, "chain").reshape(steps, 4)


def _reported(*columns: Floats) -> Iterator[Iterator[Any]]:
    for rows in batches(len(columns[0]), 1, 500):
        yield zip(*(each[rows.start : rows.stop].tolist() for each in columns), strict=True)


def _chain(start: Point, size: int, record: list[float], noise: Floats) -> Chain:
    """`record` has each step's proposal and log ratio."""
    table = np.array(record).reshape(-1, 3)
    moves = np.flatnonzero(np.log(noise[:, 3]) < table[:, 2]) + 1
    latest = np.zeros(len(table) + 1, np.intp)
    latest[moves] = moves
    points = np.vstack([start, table[:, :2]])[np.maximum.accumulate(latest)]
    return Chain(points[:, :size], table[:, :size], table[:, 2], noise[:, 3])


@np.errstate(all="ignore")
def metropolis(posterior: Posterior, start: Point, tuning: Tuning, noise: Floats) -> Chain:
    """A normal random walk on the parameters as named, so the ratio is the textbook's."""
    jumps = ndtri(noise[:, :2]) * as_point((tuning.step_size * posterior.exact.widths).tolist())
    log_density, (a, b) = posterior.log_density, start
    height = log_density(a, b)
    record: list[float] = []
    for batch in _reported(*jumps.T, np.log(noise[:, 3])):
        for across, up, threshold in batch:
            new_a, new_b = a + across, b + up
            new_height = log_density(new_a, new_b)
            record += (new_a, new_b, new_height - height)
            if threshold < new_height - height:
                a, b, height = new_a, new_b, new_height
    return _chain(start, posterior.size, record, noise)


def gibbs(posterior: Posterior, start: Point, tuning: Tuning, noise: Floats) -> Chain:
    """Each parameter in turn, from its conditional distribution on the exact posterior's grid."""
    axes, (firsts, seconds) = posterior.exact.axes, posterior.exact.conditionals
    column = int(axes[1].ends[1:-1].searchsorted(start[1])) if posterior.size == 2 else 0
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
    points = np.vstack([start[: posterior.size], draws])
    return Chain(points, draws, np.zeros(len(noise)), noise[:, 3])


def _momenta_and_lengths(posterior: Posterior, tuning: Tuning, noise: Floats) -> list[Floats]:
    """Each step's two momenta and two leapfrog lengths. These vary, so no path repeats a cycle."""
    exact = posterior.exact
    triples = zip(posterior.transforms, exact.peak, exact.widths, strict=False)
    widths = as_point([width / each.at(each.unconstrained(at))[1] for each, at, width in triples])
    lengths = np.outer(widths, tuning.step_size * (0.7 + 0.6 * noise[:, 2]))
    return [*ndtri(noise[:, :2]).T, *lengths]


def _leapfrog(
    posterior: Posterior, path: list[Point], steps: int, p: float, q: float, du: float, dv: float
) -> tuple[float, float]:
    """Extends `path`. Gives its end's log density and the kinetic energy lost; −∞ if it fails."""
    gradient, (u, v), before = posterior.gradient, path[0], p * p + q * q
    try:
        slope_u, slope_v = gradient(u, v)
        p, q = p - du * slope_u / 2, q - dv * slope_v / 2
        for _ in range(steps):
            p, q = p + du * slope_u, q + dv * slope_v
            u, v = u + du * p, v + dv * q
            if not math.isfinite(u + v):
                return -math.inf, 0
            slope_u, slope_v = gradient(u, v)
            path.append((u, v))
        p, q = p + du * slope_u / 2, q + dv * slope_v / 2
        lost = (before - p * p - q * q) / 2
        return (posterior.log_unconstrained(u, v), lost) if math.isfinite(lost) else (-math.inf, 0)
    except (ArithmeticError, ValueError):
        return -math.inf, 0


def _unconstrained(posterior: Posterior, point: Point) -> Point:
    first, second = posterior.transforms
    return first.unconstrained(point[0]), second.unconstrained(point[1])


@np.errstate(all="ignore")
def hamiltonian(posterior: Posterior, start: Point, tuning: Tuning, noise: Floats) -> Chain:
    """On the unconstrained scale, where no path meets a limit (Neal, 2011)."""
    here = _unconstrained(posterior, start)
    height, (first, second) = posterior.log_unconstrained(*here), posterior.transforms
    record: list[float] = []
    for batch in _reported(*_momenta_and_lengths(posterior, tuning, noise), np.log(noise[:, 3])):
        for p, q, du, dv, threshold in batch:
            path = [here]
            new_height, lost = _leapfrog(posterior, path, tuning.leapfrog_steps, p, q, du, dv)
            log_ratio = new_height - height + lost
            record += (first.at(path[-1][0])[0], second.at(path[-1][1])[0], log_ratio)
            if threshold < log_ratio:
                here, height = path[-1], new_height
    return _chain(start, posterior.size, record, noise)


@np.errstate(all="ignore")
def _leapfrog_path(posterior: Posterior, ends: Floats, tuning: Tuning, noise: Floats) -> Floats:
    path = [_unconstrained(posterior, as_point(ends[0].tolist()))]
    drawn = (each.item() for each in _momenta_and_lengths(posterior, tuning, noise[None]))
    _leapfrog(posterior, path, tuning.leapfrog_steps, *drawn)
    columns = zip(posterior.transforms, np.transpose(path)[: posterior.size], strict=False)
    return np.column_stack([each.constrained(column) for each, column in columns])


def _corner_path(posterior: Posterior, ends: Floats, tuning: Tuning, noise: Floats) -> Floats:
    return np.array([ends[0], [ends[1, 0], *ends[0, 1:]], ends[1]])


@dataclass(frozen=True)
class Sampler:
    label: str
    run: Callable[[Posterior, Point, Tuning, Floats], Chain]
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
