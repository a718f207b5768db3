"""R-hat and the effective sample size, after Vehtari and others (2021).

Draws have a row for each chain. arviz-stats gives the same numbers, too slowly for a drag.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from estimgui.stats.arrays import Floats


class Diagnostics(NamedTuple):
    r_hat: float
    """Split and rank-normalised; the larger of those for the centre and for the spread."""
    effective_size: float
    """For the bulk of the distribution."""
    mean_error: float


@lru_cache(maxsize=2)
def _scores_by_half_rank(count: int) -> Floats:
    return np.asarray(ndtri((np.arange(2, 2 * count + 1) / 2 - 3 / 8) / (count + 1 / 4)))


def _normal_scores(draws: Floats) -> Floats:
    """Of the ranks. Every rejection makes a tie, and ties share their average rank."""
    order = draws.argsort(axis=None)
    ordered = draws.ravel()[order]
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    shared = _scores_by_half_rank(draws.size)[starts[:-1] + starts[1:] - 1]
    scores = np.empty(draws.size)
    scores[order] = shared.repeat(np.diff(starts))
    return scores.reshape(draws.shape)


def autocovariances(draws: Floats) -> Floats:
    """At each lag, about each chain's own mean, averaged over the chains."""
    length = draws.shape[1]
    padded = 1 << (2 * length - 1).bit_length()
    spectrum = np.fft.rfft(draws - draws.mean(axis=1, keepdims=True), padded)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    return np.asarray(np.fft.irfft(power)[:length] / length)


def _r_hat(draws: Floats) -> float:
    length, within = draws.shape[1], draws.var(axis=1, ddof=1).mean()
    between = draws.mean(axis=1).var(ddof=1)
    return math.sqrt(between / within + (length - 1) / length) if within else 0.0


def _effective_size(draws: Floats) -> float:
    """Geyer's sum of pairs of autocorrelations, while they are positive and made to fall."""
    length, covariances = draws.shape[1], autocovariances(draws)
    total = covariances[0] + draws.mean(axis=1).var(ddof=1)
    rho = 1 - (covariances[0] * length / (length - 1) - covariances) / total
    rho[0] = 1
    pairs = rho[: (length - 1) // 2 * 2].reshape(-1, 2).sum(axis=1)
    last = int(np.append(pairs[:-1] <= 0, True).argmax())
    rest = rho[2 * last] if pairs[last] >= 0 else max(rho[2 * last], 0)
    time = 2 * np.minimum.accumulate(pairs[:last]).sum() - 1 + rest
    return float(draws.size / max(time, 1 / math.log10(draws.size)))


def diagnose(draws: Floats) -> Diagnostics | None:
    """None if no half of any chain moves."""
    half = draws.shape[1] // 2
    halves = np.vstack([draws[:, :half], draws[:, -half:]])
    if (halves == halves[:, :1]).all():
        return None
    scores, folded = _normal_scores(halves), _normal_scores(np.abs(halves - np.median(halves)))
    error = float(draws.std(ddof=1)) / math.sqrt(_effective_size(halves))
    return Diagnostics(max(_r_hat(scores), _r_hat(folded)), _effective_size(scores), error)
