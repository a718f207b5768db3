"""A typed Weibull's MLE, once compiled, against `scipy.stats.weibull_min.fit` on the same data."""

import time

import numpy as np
from scipy import stats

from estimgui.stats.families.typed.family import typed_family
from estimgui.stats.families.typed.library import EXERCISES

TARGET = 2


def main() -> None:
    family, rng = typed_family(*EXERCISES["weibull"].written), np.random.default_rng(0)
    for n in (30, 200, 2000):
        ours, theirs = [], []
        for x in 30 * rng.weibull(1.8, (21, n)):
            start = time.process_time()
            family.mle(x[None])
            middle = time.process_time()
            stats.weibull_min.fit(x, floc=0)
            ours.append(middle - start)
            theirs.append(time.process_time() - middle)
        typed, scipy = 1000 * np.median(ours), 1000 * np.median(theirs)
        print(
            f"Weibull, n = {n}: {typed:.1f} ms, scipy {scipy:.1f} ms, "
            f"{scipy / typed:.1f}x (target {TARGET}x)"
        )


if __name__ == "__main__":
    main()
