"""Four Metropolis chains of 1,000 through `estimgui.run`, against four walkers of emcee.

Both sample a normal's mean and SD, with new data on every call. estimgui also takes warm-up steps,
and works out the exact posterior and the diagnostics. emcee comes with the `bench` extra.
"""

import math
import statistics
import sys
import time
from collections.abc import Callable

import emcee
import numpy as np

import estimgui
from estimgui.stats.arrays import Floats

TARGET = 2
CHAINS, DRAWS, N, ROUNDS = 4, 1000, 30, 7


def with_emcee(x: Floats) -> object:
    mean, variance = float(x.mean()), float(x.var())

    def log_posterior(theta: Floats) -> float:
        mu, sigma = theta.tolist()
        if sigma <= 0:
            return -math.inf
        return float(-(N + 1) * math.log(sigma) - N * (variance + (mean - mu) ** 2) / sigma**2 / 2)

    starts = np.random.default_rng(0).normal([mean, variance**0.5], 0.1, (CHAINS, 2))
    return emcee.EnsembleSampler(CHAINS, 2, log_posterior).run_mcmc(starts, DRAWS)


def with_estimgui(x: Floats) -> object:
    return estimgui.run("mcmc", view="diagnose", data={"x": x}, family="normal", draws=DRAWS)


def main() -> bool:
    """Print the timings, and return whether the target is met."""
    rng = np.random.default_rng(1)

    def milliseconds(sample: Callable[[Floats], object]) -> float:
        start = time.process_time()
        sample(rng.normal(10, 2, N))
        return (time.process_time() - start) * 1000

    rounds = [(milliseconds(with_emcee), milliseconds(with_estimgui)) for _ in range(ROUNDS)]
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    print(f"{CHAINS} chains of {DRAWS:,}: emcee {theirs:.1f} ms, estimgui.run {ours:.1f} ms")
    print(f"ratio {theirs / ours:.1f}x (target {TARGET}x)")
    return theirs / ours >= TARGET


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
