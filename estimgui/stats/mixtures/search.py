"""The best mixture that EM reaches from several starts, with all the runs in one array."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.mixtures.normal import (
    SETTLED,
    Mixture,
    equal_components,
    is_proper,
    quantile_start,
    run_em,
)
from estimgui.stats.progress import batches, report
from estimgui.stats.sampling.draws import uniform_samples

_STEPS = 300
_TOLERANCE = 100 * SETTLED


def _starts(x: Floats, components: int) -> Iterator[Mixture]:
    yield quantile_start(x, components)
    if components > 1:
        values = np.unique(x)
        even = values[0] + np.ptp(values) * (np.arange(components) + 0.5) / components
        shares = uniform_samples(0, range(3), components, "mixture starts")
        yield from (equal_components(x, means) for means in (even, *np.quantile(values, shares)))


def _alone(x: Floats, start: Mixture, steps: int) -> float:
    run = run_em(x, start, steps, _TOLERANCE)
    return run.logliks[-1] if not run.has_failed and is_proper(run.mixtures[-1], x) else math.nan


def _together(x: Floats, starts: Sequence[Mixture], done: float) -> Floats:
    """What `_alone` gives for each start. Both steps are matrix products with 1, z and z².

    Those lose digits in a very narrow component, or far from every one. Such a run ends alone.
    """
    n, centre, unit = len(x), x.mean(), x.std()
    powers = ((x - centre) / unit) ** np.arange(3)[:, None]
    now = np.hstack([[s.weights, (s.means - centre) / unit, s.sds / unit] for s in starts])
    runs = np.arange(len(starts))
    owner = np.repeat(runs, [len(start.means) for start in starts])
    members = (runs[:, None] == owner).astype(float)
    found, before = np.empty(len(runs)), np.full(len(runs), -np.inf)
    has_settled = np.zeros(len(runs), bool)
    for step in range(_STEPS + 1):
        weights, means, sds = now
        slopes = means / sds**2
        factors = np.array([np.log(weights / sds) - means * slopes / 2, slopes, -0.5 / sds**2])
        shares = np.exp(factors.T @ powers)
        totals = members @ shares
        shares *= (1 / totals).take(owner, axis=0)
        logliks = np.log(totals).sum(axis=1)
        new = powers @ shares.T
        new[1:] /= new[0]
        is_exact = (new[2] - (squares := new[1] ** 2) > 1e-6 * (1 + squares)) & (new[0] > 1e-9)
        new[0], new[2] = new[0] / n, np.sqrt(new[2] - squares)
        moves = np.abs(new - now)
        is_moving = (moves[1] + moves[2]) / sds + moves[0] / weights >= _TOLERANCE
        is_doubtful = (members @ ~is_exact > 0) | ~(totals.min(axis=1) > 1e-200)
        ends = has_settled | is_doubtful | (step == _STEPS)
        has_settled = (logliks - before < _TOLERANCE * n) & (members @ is_moving == 0)
        before = logliks
        if ends.any():
            for row in np.flatnonzero(ends):
                own = owner == row
                mixture = Mixture(weights[own], centre + unit * means[own], unit * sds[own])
                loglik = logliks[row] - n * math.log(unit * math.sqrt(2 * math.pi))
                found[runs[row]] = (
                    _alone(x, mixture, _STEPS - step)
                    if is_doubtful[row]
                    else (loglik if is_proper(mixture, x) else math.nan)
                )
            if ends.all():
                break
            stays = ~ends[owner]
            runs, before, has_settled = runs[~ends], before[~ends], has_settled[~ends]
            new, members = new[:, stays], members[~ends][:, stays]
            owner = members.argmax(axis=0)
        now = new
        report(done)
    return found


def best_logliks(x: Floats, counts: Sequence[int]) -> list[float]:
    """For each number of components, the highest that five starts reach with all in use, or NaN."""
    starts = [start for components in counts for start in _starts(x, components)]
    with np.errstate(all="ignore"):
        found = np.concatenate(
            [
                _together(x, starts[some.start : some.stop], some.start / len(starts))
                for some in batches(len(starts), len(x))
            ]
        )
    sizes = np.array([len(start.means) for start in starts])
    return [float(np.fmax.reduce(found[sizes == components])) for components in counts]
