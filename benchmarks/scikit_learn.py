"""EM and a small network through `estimgui.run`, against scikit-learn.

Each round has new data, so no cache helps. The mixture's groups overlap, so that EM really makes
all its steps. The two take turns, so that a busy machine slows both alike.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
from sklearn.mixture import GaussianMixture
from sklearn.neural_network import MLPClassifier

import estimgui

TARGET, N, ROUNDS = 2, 200, 11
Rivals = tuple[Callable[[], object], Callable[[], object]]


def em(rng: np.random.Generator) -> Rivals:
    x = rng.normal(1.5 * rng.integers(2, size=N))
    peer = GaussianMixture(2, covariance_type="diag", tol=0, max_iter=100, init_params="random")
    return (
        lambda: peer.fit(x[:, None]),
        lambda: estimgui.run("groups", view="em", data={"x": x}, components=2, steps=100),
    )


def network(rng: np.random.Generator) -> Rivals:
    x = rng.normal(size=(N, 2))
    y = ((x**2).sum(axis=1) + rng.normal(0, 0.3, N) > 1.4).astype(int)
    peer = MLPClassifier(
        (8,),
        activation="tanh",
        learning_rate_init=0.05,
        batch_size=N,
        shuffle=False,
        max_iter=1000,
        n_iter_no_change=1000,
    )
    data = {"a": x[:, 0], "b": x[:, 1], "y": y}
    return (
        lambda: peer.fit(x, y),
        lambda: estimgui.run(
            "descent", view="network", task="classes", data=data, hidden=8, steps=1000
        ),
    )


def milliseconds(work: Callable[[], object]) -> float:
    start = time.thread_time()
    with warnings.catch_warnings(action="ignore"):
        work()
    return 1000 * (time.thread_time() - start)


def main() -> bool:
    """Print the timings, and return whether the targets are met."""
    rng, ratios = np.random.default_rng(1), []
    for name, rivals in ("100 EM steps", em), ("1,000 steps of a 2-8-1 network", network):
        rounds = [list(map(milliseconds, rivals(rng))) for _ in range(ROUNDS)]
        theirs, ours = map(statistics.median, zip(*rounds, strict=True))
        ratios.append(theirs / ours)
        print(
            f"{name}, n = {N}: scikit-learn {theirs:.1f} ms, estimgui.run {ours:.1f} ms, "
            f"ratio {ratios[-1]:.1f}x (target {TARGET}x)"
        )
    return min(ratios) >= TARGET


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
