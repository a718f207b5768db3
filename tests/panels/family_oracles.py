"""Each family as scipy has it."""

import numpy as np
from scipy import stats

_SCIPY = {
    "bernoulli": lambda p: (stats.bernoulli, (p,)),
    "poisson": lambda rate: (stats.poisson, (rate,)),
    "exponential": lambda rate: (stats.expon, (0, 1 / rate)),
    "normal": lambda *theta: (stats.norm, theta),
    "uniform": lambda end: (stats.uniform, (0, end)),
    "gamma": lambda shape, rate: (stats.gamma, (shape, 0, 1 / rate)),
    "laplace": lambda *theta: (stats.laplace, theta),
    "cauchy": lambda *theta: (stats.cauchy, theta),
}


def log_density(family, x, theta):
    distribution, arguments = _SCIPY[family](*theta)
    if family == "laplace":  # scipy takes the log of the density, which underflows.
        return -np.abs(x - theta[0]) / theta[1] - np.log(2 * theta[1])
    is_discrete = isinstance(distribution, stats.rv_discrete)
    return (distribution.logpmf if is_discrete else distribution.logpdf)(x, *arguments)


def random_samples(family, theta, samples, n):
    distribution, arguments = _SCIPY[family](*theta)
    rng = np.random.default_rng(0)
    return distribution.rvs(*arguments, size=(samples, n), random_state=rng).astype(float)
