"""Each family as scipy has it."""

import numpy as np
from scipy import stats

from estimgui.stats.families.typed.family import typed_family
from estimgui.stats.families.typed.library import EXERCISES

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


_TYPED = {
    "weibull": lambda k, s: (stats.weibull_min, (k, 0, s)),
    "log_normal": lambda mu, sigma: (stats.lognorm, (sigma, 0, np.exp(mu))),
    "beta": lambda *theta: (stats.beta, theta),
    "geometric": lambda p: (stats.geom, (p,)),
    "pareto": lambda alpha: (stats.pareto, (alpha,)),
    "rayleigh": lambda sigma: (stats.rayleigh, (0, sigma)),
    "shifted_exponential": lambda a: (stats.expon, (a,)),
    "truncated_poisson": lambda rate: (_TruncatedPoisson(a=1), (rate,)),
    "cauchy_location": lambda theta: (stats.cauchy, (theta,)),
}


class _TruncatedPoisson(stats.rv_discrete):
    def _logpmf(self, k, rate):
        return stats.poisson.logpmf(k, rate) - np.log(-np.expm1(-rate))

    def _pmf(self, k, rate):
        return np.exp(self._logpmf(k, rate))

    def _ppf(self, u, rate):
        return stats.poisson.isf((1 - u) * -np.expm1(-rate), rate)


def name_of(family):
    """A built-in family's key, or the name of the typed example."""
    if isinstance(family, str) or not family.is_typed:
        return getattr(family, "key", family)
    formula = family.density.formula
    named = (k for k, e in EXERCISES.items() if typed_family(*e.written).density.formula == formula)
    return next(named, "cauchy_location")


def _oracle(family, theta):
    return (_SCIPY | _TYPED)[name_of(family)](*theta)


def log_density(family, x, theta):
    distribution, arguments = _oracle(family, theta)
    if name_of(family) == "laplace":  # scipy takes the log of the density, which underflows.
        return -np.abs(x - theta[0]) / theta[1] - np.log(2 * theta[1])
    is_discrete = isinstance(distribution, stats.rv_discrete)
    return (distribution.logpmf if is_discrete else distribution.logpdf)(x, *arguments)


def random_samples(family, theta, samples, n):
    distribution, arguments = _oracle(family, theta)
    rng = np.random.default_rng(0)
    return distribution.rvs(*arguments, size=(samples, n), random_state=rng).astype(float)
