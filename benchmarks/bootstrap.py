"""10,000 resamples with a BCa interval: `estimgui.run` against foostrap and scipy.

Run `python -m benchmarks.bootstrap [N ...]`. It measures wall time, since foostrap and we use
every core. Every call has a new seed, so nothing comes from a cache. The two sides take turns,
foostrap compiled and with its defaults, scipy at its best batch size, and best times are compared.
"""

import itertools
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from foostrap import foostrap
from scipy import stats

import estimgui
from estimgui.stats.arrays import Floats

Data = dict[str, Floats]
Bootstrap = Callable[[], tuple[float, float]]

RESAMPLES = 10_000
SIZES = (30, 200, 2000)
BATCH_CELLS = (30_000, 120_000, 500_000, 2_000_000)


def correlation(x: Floats, y: Floats, axis: int) -> Floats:
    """Quicker for scipy than its own `pearsonr`, which also works out p-values."""
    x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def centred(x: Floats) -> Floats:
    return x - x.mean(-1, keepdims=True)


def skewness(x: Floats, axis: int) -> Floats:
    """With products, since `gaps**3` alone would make scipy ten times slower."""
    gaps = centred(x)
    squares = gaps * gaps
    return (squares * gaps).mean(axis) / (squares.sum(axis) / (x.shape[axis] - 1)) ** 1.5


def winsorized_mean(x: Floats, axis: int) -> Floats:
    return x.clip(*np.quantile(x, [0.1, 0.9], axis, keepdims=True)).mean(axis)


BUILT_IN = {"mean": np.mean, "sd": partial(np.std, ddof=1), "correlation": correlation}
TYPED = {
    "sd(x) / mean(x)": lambda x, axis: x.std(axis, ddof=1) / x.mean(axis),
    "sd(y) / sd(x)": lambda x, y, axis: y.std(axis, ddof=1) / x.std(axis, ddof=1),
    "sum(x y) / sum(x)": lambda x, y, axis: np.vecdot(x, y) / x.sum(axis),
    "exp(mean(log(x)))": lambda x, axis: np.exp(np.log(x).mean(axis)),
    "mean(abs(x - mean(x)))": lambda x, axis: np.abs(centred(x)).mean(axis),
    "mean((x - mean(x))^3) / sd(x)^3": skewness,
}
QUANTILES = {
    "median": np.median,
    "median(y - x)": lambda x, y, axis: np.median(y - x, axis),
    "mean(min(max(x, quantile(x, 0.1)), quantile(x, 0.9)))": winsorized_mean,
}
"""These gain the most, so they have an average of their own."""
IN_FOOSTRAP = {"mean": "mean", "correlation": "pearson"}
_seeds = itertools.count(1)


def ours(name: str, data: Data) -> tuple[float, float]:
    chosen = {"statistic": "custom", "formula": name} if "(" in name else {"statistic": name}
    report = estimgui.run("bootstrap", data=data, **chosen, resamples=RESAMPLES, seed=next(_seeds))
    return report.quantities["bca_interval"]


def with_foostrap(name: str, data: Data) -> Bootstrap:
    rows = np.column_stack(list(data.values())).squeeze()
    return lambda: foostrap(rows, statistic=IN_FOOSTRAP[name], boot_samples=RESAMPLES).ci


def with_scipy(name: str, data: Data) -> Bootstrap:
    def run(batch: int) -> tuple[float, float]:
        return stats.bootstrap(
            tuple(data.values()),
            (BUILT_IN | TYPED | QUANTILES)[name],
            n_resamples=RESAMPLES,
            batch=batch,
            vectorized=True,
            paired=len(data) == 2,
            method="BCa",
            rng=next(_seeds),
        ).confidence_interval

    n = len(data["x"])
    batches = {min(RESAMPLES, cells // n) for cells in BATCH_CELLS}
    return min((partial(run, b) for b in batches), key=partial(best_time, repeats=1 + 100 // n))


def best_time(call: Bootstrap, repeats: int) -> float:
    time.sleep(0.02)  # foostrap's threads keep the cores busy for a moment after it returns
    return min(timeit.repeat(call, number=1, repeat=repeats))


def ratio(name: str, n: int, peer: Callable[[str, Data], Bootstrap]) -> float:
    rng = np.random.default_rng(0)
    data = {"x": rng.exponential(size=n)}
    if name == "correlation" or "y" in name:
        data["y"] = data["x"] + rng.normal(size=n)
    calls = partial(ours, name, data), peer(name, data)
    mine, reference = (np.array(call()) for call in calls)
    if np.abs(mine - reference).max() > 0.15 * np.ptp(reference):
        raise AssertionError(f"The {name} intervals differ at n = {n}: {mine}, {reference}.")
    # Each call repeats within its turn, so that it is timed with its code in the cache.
    repeats = max(1, min(10, int(0.05 / best_time(calls[1], 1))))
    own, theirs = np.min([[best_time(call, repeats) for call in calls] for _ in range(3)], axis=0)
    print(f"  {name[:34]:<34}{n:>6}{1e3 * own:>13.1f}{1e3 * theirs:>9.1f}{theirs / own:>7.2f}")
    return float(theirs / own)


def main(sizes: Sequence[int] = SIZES) -> bool:
    """Print the comparisons, and say whether every case meets its goal."""
    met = []
    for title, names, peer, goal in (
        ("foostrap", IN_FOOSTRAP, with_foostrap, 1),
        ("scipy, built-in statistics", BUILT_IN, with_scipy, 2),
        ("scipy, typed statistics", TYPED, with_scipy, 2),
        ("scipy, medians and quantiles", QUANTILES, with_scipy, 2),
    ):
        print(f"{title:<36}{'n':>6}{'estimgui ms':>13}{'peer ms':>9}{'ratio':>7}")
        ratios = [ratio(name, n, peer) for name, n in itertools.product(names, sizes)]
        print(
            f"  geometric mean {stats.gmean(ratios):.1f}x, least {min(ratios):.2f}x (goal {goal}x)"
        )
        met.append(min(ratios) >= goal)
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main([int(n) for n in sys.argv[1:]] or SIZES) else 1)
