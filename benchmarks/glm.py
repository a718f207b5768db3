"""Logistic and Poisson regression on 100,000 rows through `estimgui.run`, against statsmodels.

Both fit five predictors and give standard errors, deviance and AIC. The two take turns, on fresh
data each time, so that nothing is cached and a busy machine slows both alike.
"""

import statistics
import time

import numpy as np
import statsmodels.api as sm

import estimgui

ROWS, ROUNDS, TARGET = 100_000, 5, 2


def main() -> None:
    rng = np.random.default_rng(1)
    for noise, family in ("bernoulli", sm.families.Binomial()), ("poisson", sm.families.Poisson()):
        ours, theirs = [], []
        for _ in range(ROUNDS):
            x = rng.normal(size=(ROWS, 5))
            mean = family.fitted(0.3 + x @ [0.5, -0.4, 0.3, 0.2, 0.0])
            y = rng.binomial(1, mean) if noise == "bernoulli" else rng.poisson(mean)
            data = dict(zip("abcdey", [*x.T, y], strict=True))
            start = time.process_time()
            found = estimgui.run(
                "losses", view="glm", data=data, noise=noise, x=list("abcde"), y="y"
            )
            middle = time.process_time()
            fit = sm.GLM(y, sm.add_constant(x), family=family).fit()
            expected = [*fit.bse, fit.deviance, fit.aic]
            ours.append(middle - start)
            theirs.append(time.process_time() - middle)
            got = found.quantities
            assert np.allclose(
                [*got["standard_errors"], got["deviance"], got["aic"]], expected, 1e-4
            )
        mine, peer = statistics.median(ours), statistics.median(theirs)
        print(
            f"{noise} regression: {1000 * mine:.0f} ms, statsmodels {1000 * peer:.0f} ms, "
            f"{peer / mine:.1f}x (target {TARGET}x)"
        )


if __name__ == "__main__":
    main()
