"""The nine-degree study through `estimgui.run`, against a `numpy.polyfit` loop.

Both fit degrees 1 to 9 to 200 noisy samples of sin(2x) and score them on 50 points. estimgui also
works out the exact values. The two take turns, so that a busy machine slows both alike.
"""

import itertools
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

import estimgui

TARGET = 30
SAMPLES, N, NOISE = 200, 20, 0.3
ROUNDS, CALLS = 15, 20


def with_polyfit(seed: int) -> list[tuple[float, float]]:
    x, at = np.linspace(-1, 1, N), np.linspace(-1, 1, 50)
    samples = np.sin(2 * x) + np.random.default_rng(seed).normal(0, NOISE, (SAMPLES, N))
    found = []
    for degree in range(1, 10):
        fits = np.array([np.polyval(np.polyfit(x, y, degree), at) for y in samples])
        found.append((np.mean((fits.mean(axis=0) - np.sin(2 * at)) ** 2), fits.var(axis=0).mean()))
    return found


def with_estimgui(seed: int) -> object:
    return estimgui.run(
        "biasvariance", truth="sine", design="even", n=N, noise=NOISE, repeats=SAMPLES, seed=seed
    )


def main() -> bool:
    """Print the timings, and return whether the target is met."""
    seeds = itertools.count(1)

    def milliseconds(study: Callable[[int], object], calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            study(next(seeds))
        return (time.perf_counter() - start) * 1000 / calls

    milliseconds(with_polyfit, 1), milliseconds(with_estimgui, 1)
    rounds = [
        (milliseconds(with_polyfit, 1), milliseconds(with_estimgui, CALLS)) for _ in range(ROUNDS)
    ]
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    print(f"Degrees 1-9, {SAMPLES} samples of {N} points; medians of {ROUNDS} rounds")
    print(f"numpy.polyfit loop {theirs:8.2f} ms")
    print(f"estimgui.run       {ours:8.2f} ms")
    print(f"ratio              {theirs / ours:8.1f}x (target {TARGET}x)")
    return theirs / ours >= TARGET


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
