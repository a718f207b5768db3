"""R-hat and the effective sample size, after Vehtari and others (2021).

Draws have a row for each chain. arviz-stats gives the same numbers, too slowly for a drag.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import ndtri

from estimgui.stats.arrays import Floats, Ints

_MOST_DIRECT_LAGS = 56


class Diagnostics(NamedTuple):
    r_hat: float
    """Split and rank-normalised; the larger of those for the centre and for the spread."""
    effective_size: float
    """For the bulk of the distribution."""
    mean_error: float


@lru_cache(maxsize=2)
def _scores_by_half_rank(count: int) -> Floats:
    return np.asarray(ndtri((np.arange(2, 2 * count + 1) / 2 - 3 / 8) / (count + 1 / 4)))


def _normal_scores(ordered: Floats, order: Ints) -> Floats:
    """Of the ranks. Every rejection makes a tie, and ties share their average rank."""
    starts = np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]).nonzero()[0]
    shared = _scores_by_half_rank(len(order))[starts[:-1] + starts[1:] - 1]
    scores = np.empty(len(order))
    scores[order] = shared.repeat(starts[1:] - starts[:-1])
    return scores


def _centred(draws: Floats) -> tuple[Floats, Floats]:
    """Each chain about its own mean, and the variance of those means."""
    means = draws.sum(axis=-1, keepdims=True) / draws.shape[-1]
    gaps = means[..., 0] - means.sum(axis=-2) / draws.shape[-2]
    return draws - means, np.vecdot(gaps, gaps) / (draws.shape[-2] - 1)


def lagged_products(centred: Floats, lags: int) -> Floats:
    """For each chain, the sum of x[t]·x[t + lag] at the first `lags` lags from 0."""
    length = centred.shape[-1]
    if lags > _MOST_DIRECT_LAGS:
        spectrum = np.fft.rfft(centred, 1 << (2 * length - 1).bit_length())
        return np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[..., :lags]
    padded = np.concatenate([centred, np.zeros((*centred.shape[:-1], lags - 1))], axis=-1)
    return np.asarray(np.vecdot(sliding_window_view(padded, length, -1), centred[..., None, :]))


def _effective_size(centred: Floats, between: float) -> float:
    """Geyer's sum of pairs of autocorrelations, while they are positive and made to fall."""
    length = centred.shape[1]
    # A chain that mixes well needs only the first lags.
    for lags in (min(length - 1, _MOST_DIRECT_LAGS), length - 1):
        covariances = lagged_products(centred, lags // 2 * 2).sum(axis=0) / centred.size
        variance = covariances.item(0)
        rho = 1 - (variance * length / (length - 1) - covariances) / (variance + between)
        rho[0] = 1
        pairs = rho[::2] + rho[1::2]
        if (is_spent := pairs <= 0).any():
            break
    is_spent[-1] = True
    last = int(is_spent.argmax())
    rest = rho[2 * last] if pairs[last] >= 0 else max(rho[2 * last], 0)
    time = 2 * np.minimum.accumulate(pairs[:last]).sum() - 1 + rest
    return float(centred.size / max(time, 1 / math.log10(centred.size)))


def diagnose(draws: Floats) -> Diagnostics | None:
    """None if no half of any chain moves."""
    half = draws.shape[1] // 2
    halves = np.concatenate([draws[:, :half], draws[:, -half:]])
    if (halves == halves[:, :1]).all():
        return None
    order = halves.argsort(axis=None)
    ordered, middle = halves.take(order), halves.size // 2
    # The distances from the median fall and then rise, so one merge sorts them.
    distances = np.abs(ordered - (ordered[middle - 1] + ordered[middle]) / 2)
    outwards = distances.argsort(kind="stable")
    scores = _normal_scores(ordered, order), _normal_scores(distances[outwards], order[outwards])
    centred, between = _centred(np.array([*scores, halves.ravel()]).reshape(3, *halves.shape))
    within = np.vecdot(centred[:2], centred[:2]).sum(axis=1) / (halves.size - len(halves))
    r_hats = [
        math.sqrt(apart / spread + (half - 1) / half) if spread else 0.0
        for apart, spread in zip(between.tolist(), within.tolist(), strict=False)
    ]
    error = float(draws.std(ddof=1)) / math.sqrt(_effective_size(centred[2], between.item(2)))
    return Diagnostics(max(r_hats), _effective_size(centred[0], between.item(0)), error)
