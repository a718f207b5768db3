"""Densities as they are typed: standard exercises, and the built-in families."""

from typing import NamedTuple


class Written(NamedTuple):
    """The fields are named as the settings are."""

    density: str
    parameters: str
    support: str


class DensityExercise(NamedTuple):
    label: str
    written: Written
    truth: tuple[float, ...]
    values: tuple[float, ...]


_TIMES = (0.6, 1.1, 1.4, 1.9, 2.2, 2.5, 2.9, 3.3, 3.8, 4.4, 5.1, 6.5)
EXERCISES = {
    "weibull": DensityExercise(
        "Weibull",
        Written("k/s * (x/s)^(k-1) * exp(-(x/s)^k)", "k > 0, s > 0", "x > 0"),
        (2, 3),
        _TIMES,
    ),
    "log_normal": DensityExercise(
        "Log-normal",
        Written(
            "exp(-(ln(x) - mu)^2 / (2 sigma^2)) / (x sigma sqrt(2 pi))", "mu, sigma > 0", "x > 0"
        ),
        (1, 0.5),
        _TIMES,
    ),
    "beta": DensityExercise(
        "Beta",
        Written("x^(a-1) * (1-x)^(b-1) / beta(a, b)", "a > 0, b > 0", "0 < x < 1"),
        (2, 5),
        (0.07, 0.12, 0.16, 0.22, 0.25, 0.3, 0.34, 0.41, 0.52, 0.66),
    ),
    "geometric": DensityExercise(
        "Geometric",
        Written("p * (1-p)^(x-1)", "0 < p <= 1", "x = 1, 2, ..."),
        (0.3,),
        (1, 4, 2, 1, 7, 3, 1, 2, 5, 3),
    ),
    "pareto": DensityExercise(
        "Pareto",
        Written("alpha / x^(alpha+1)", "alpha > 0", "x >= 1"),
        (5,),
        (1.03, 1.1, 1.15, 1.25, 1.4, 1.5, 1.8, 2.2, 2.9, 4.6),
    ),
    "rayleigh": DensityExercise(
        "Rayleigh",
        Written("x / sigma^2 * exp(-x^2 / (2 sigma^2))", "sigma > 0", "x > 0"),
        (2,),
        _TIMES,
    ),
    "shifted_exponential": DensityExercise(
        "Shifted exponential",
        Written("exp(-(x - a))", "a", "x >= a"),
        (5,),
        (5.1, 5.2, 5.35, 5.5, 5.8, 6.1, 6.7, 7.6),
    ),
    "truncated_poisson": DensityExercise(
        "Zero-truncated Poisson",
        Written("lambda^x / (x! * (exp(lambda) - 1))", "lambda > 0", "x = 1, 2, ..."),
        (1.5,),
        (1, 2, 1, 3, 1, 2, 2, 1, 5, 1, 3, 2),
    ),
}
BY_DENSITY = {each.written.density: each for each in EXERCISES.values()}

BUILT_IN = {
    "bernoulli": Written("p^x * (1-p)^(1-x)", "0 <= p <= 1", "x = 0, 1"),
    "poisson": Written("lambda^x * exp(-lambda) / x!", "lambda > 0", "x = 0, 1, ..."),
    "exponential": Written("lambda * exp(-lambda x)", "lambda > 0", "x >= 0"),
    "normal": Written("exp(-(x - mu)^2 / (2 sigma^2)) / (sigma sqrt(2 pi))", "mu, sigma > 0", ""),
    "uniform": Written("1 / theta", "theta > 0", "0 <= x <= theta"),
    "gamma": Written(
        "beta^alpha * x^(alpha-1) * exp(-beta * x) / gamma(alpha)", "alpha > 0, beta > 0", "x > 0"
    ),
    "laplace": Written("exp(-abs(x - mu) / b) / (2 b)", "mu, b > 0", ""),
    "cauchy": Written("gamma / (pi * (gamma^2 + (x - mu)^2))", "mu, gamma > 0", ""),
}
"""By the family's key, with its parameters in the same order."""
