"""10,000 resamples with a BCa interval: `estimgui.run` against `scipy.stats.bootstrap`.

Run `python benchmarks/bootstrap.py`. Add `--cpu` for CPU time, on a busy machine.

Every call has a new seed, so nothing comes from a cache. The two take turns, scipy at each of
several batch sizes, and the best time of each is compared.
"""

import itertools
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import stats

import estimgui
from estimgui.stats.arrays import Floats

Clock = Callable[[], float]

RESAMPLES = 10_000
SIZES = (30, 200, 2000)
BATCH_CELLS = (30_000, 120_000, 500_000, 2_000_000)
GOAL_MEAN, GOAL_EACH = 4, 2


def correlation(x: Floats, y: Floats, axis: int) -> Floats:
    """Quicker for scipy than its own `pearsonr`, which also works out p-values."""
    x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


STATISTICS = {
    "mean": np.mean,
    "median": np.median,
    "sd": partial(np.std, ddof=1),
    "correlation": correlation,
}
TYPED = {
    "sd(x) / mean(x)": lambda x, axis: x.std(axis, ddof=1) / x.mean(axis),
    "mean(y) / mean(x)": lambda x, y, axis: y.mean(axis) / x.mean(axis),
    "exp(mean(log(x)))": lambda x, axis: np.exp(np.log(x).mean(axis)),
    "median(y - x)": lambda x, y, axis: np.median(y - x, axis),
    "mean(abs(x - mean(x)))": lambda x, axis: np.abs(x - x.mean(axis, keepdims=True)).mean(axis),
}
_seeds = itertools.count(1)


def ours(name: str, data: dict[str, Floats]) -> tuple[float, float]:
    chosen = {"statistic": "custom", "formula": name} if name in TYPED else {"statistic": name}
    report = estimgui.run("bootstrap", data=data, **chosen, resamples=RESAMPLES, seed=next(_seeds))
    return report.quantities["bca_interval"]


def theirs(name: str, data: dict[str, Floats], batch: int) -> tuple[float, float]:
    return stats.bootstrap(
        tuple(data.values()),
        (STATISTICS | TYPED)[name],
        n_resamples=RESAMPLES,
        batch=batch,
        vectorized=True,
        paired=len(data) == 2,
        method="BCa",
        rng=next(_seeds),
    ).confidence_interval


def best_times(calls: list[Callable[[], object]], repeats: int, clock: Clock) -> list[float]:
    """Each call repeats within its turn, so that every one is timed with its code in the cache."""
    turns = [
        [min(timeit.repeat(c, timer=clock, number=1, repeat=repeats)) for c in calls]
        for _ in range(3)
    ]
    return np.min(turns, axis=0).tolist()


def main(clock: Clock = time.perf_counter) -> bool:
    """Print the comparison, and say whether the goals hold."""
    rng = np.random.default_rng(0)
    print(f"{'statistic':<24}{'n':>6}{'estimgui ms':>13}{'scipy ms':>10}{'batch':>7}{'ratio':>7}")
    ratios = []
    for name, n in itertools.product(STATISTICS | TYPED, SIZES):
        data = {"x": rng.exponential(size=n)}
        if name == "correlation" or "y" in name:
            data["y"] = data["x"] + rng.normal(size=n)
        batches = sorted({min(RESAMPLES, cells // n) for cells in BATCH_CELLS})
        calls = [partial(ours, name, data), *(partial(theirs, name, data, b) for b in batches)]
        mine, reference = np.array(calls[0]()), np.array(calls[-1]())
        if np.abs(mine - reference).max() > 0.15 * np.ptp(reference):
            raise AssertionError(f"The {name} intervals differ at n = {n}: {mine}, {reference}.")
        repeats = max(1, min(10, 800 // n))
        trials = [min(timeit.repeat(c, timer=clock, number=1, repeat=repeats)) for c in calls[1:]]
        trial, batch = min(zip(trials, batches, strict=True))
        own, rival = best_times([calls[0], partial(theirs, name, data, batch)], repeats, clock)
        rival = min(rival, trial)
        ratios.append(rival / own)
        print(f"{name:<24}{n:>6}{1e3 * own:>13.1f}{1e3 * rival:>10.1f}{batch:>7}{ratios[-1]:>7.1f}")
    mean, least = stats.gmean(ratios), min(ratios)
    print(f"geometric mean {mean:.1f}x (goal {GOAL_MEAN}x), least {least:.1f}x (goal {GOAL_EACH}x)")
    return bool(mean >= GOAL_MEAN and least >= GOAL_EACH)


if __name__ == "__main__":
    sys.exit(0 if main(time.process_time if "--cpu" in sys.argv else time.perf_counter) else 1)
