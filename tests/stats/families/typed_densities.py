"""Densities as a student would type them, beside scipy's. `m` is a location and `s` a scale."""

import numpy as np
from scipy import stats

from estimgui.stats.families.typed.family import typed_family

# scipy's name: density, parameters, support, shapes. Without m, scipy's location is fixed at 0.
DENSITIES = {
    "logistic": ("exp(-(x-m)/s) / (s * (1 + exp(-(x-m)/s))^2)", "m, s > 0", "", ()),
    "gumbel_l": ("exp((x-m)/s - exp((x-m)/s)) / s", "m, s > 0", "", ()),
    "hypsecant": ("1 / (pi * s * cosh((x-m)/s))", "m, s > 0", "", ()),
    "moyal": ("exp(-((x-m)/s + exp(-(x-m)/s))/2) / (s sqrt(2 pi))", "m, s > 0", "", ()),
    "maxwell": ("sqrt(2/pi) * x^2 * exp(-x^2/(2 s^2)) / s^3", "s > 0", "x > 0", ()),
    "halfcauchy": ("2 / (pi * s * (1 + (x/s)^2))", "s > 0", "x > 0", ()),
    "levy": ("sqrt(s/(2 pi)) * exp(-s/(2x)) / x^1.5", "s > 0", "x > 0", ()),
    "invgamma": ("s^a * x^(-a-1) * exp(-s/x) / gamma(a)", "a > 0, s > 0", "x > 0", (3,)),
    "fisk": ("(c/s) * (x/s)^(c-1) / (1 + (x/s)^c)^2", "c > 0, s > 0", "x > 0", (3,)),
    "lomax": ("c/s * (1 + x/s)^(-c-1)", "c > 0, s > 0", "x > 0", (1.5,)),
    "invweibull": ("c/s * (x/s)^(-c-1) * exp(-(x/s)^(-c))", "c > 0, s > 0", "x > 0", (2.5,)),
    "gompertz": ("c/s * exp(x/s) * exp(-c * (exp(x/s) - 1))", "c > 0, s > 0", "x > 0", (0.3,)),
    "nakagami": (
        "2 k^k / gamma(k) * (x/s)^(2k-1) * exp(-k * (x/s)^2) / s",
        "k > 0, s > 0",
        "x > 0",
        (2,),
    ),
    "pareto": ("b * s^b / x^(b+1)", "b > 0, s > 0", "x >= s", (2.5,)),
    "powerlaw": ("a * x^(a-1) / s^a", "a > 0, s > 0", "0 < x <= s", (1.7,)),
    "t": (
        "gamma((v+1)/2) / (gamma(v/2) * sqrt(v pi) * s) * (1 + ((x-m)/s)^2 / v)^(-(v+1)/2)",
        "v > 0, m, s > 0",
        "",
        (3,),
    ),
    "skewnorm": (
        "2/s * exp(-((x-m)/s)^2/2) / sqrt(2 pi) * Phi(a * (x-m)/s)",
        "a, m, s > 0",
        "",
        (3,),
    ),
    "gennorm": ("b / (2 s gamma(1/b)) * exp(-abs((x-m)/s)^b)", "b > 0, m, s > 0", "", (1.5,)),
    "burr12": (
        "c * d/s * (x/s)^(c-1) * (1 + (x/s)^c)^(-d-1)",
        "c > 0, d > 0, s > 0",
        "x > 0",
        (3, 1.2),
    ),
    "johnsonsu": (
        "b / sqrt(2 pi * ((x-m)^2 + s^2)) "
        "* exp(-(a + b * ln((x-m)/s + sqrt(((x-m)/s)^2 + 1)))^2/2)",
        "a, b > 0, m, s > 0",
        "",
        (-1, 1.3),
    ),
}


def shortfall_from_scipy(name, scale, seed=0):
    """How far the typed fit's log-likelihood, as scipy computes it, is below scipy's own."""
    *written, shapes = DENSITIES[name]
    family, oracle = typed_family(*written), getattr(stats, name)
    has_location = any(each.key == "m" for each in family.parameters)
    location = 1000 * scale * has_location
    x = oracle.rvs(*shapes, location, scale, size=150, random_state=seed)
    found = family.maxima(x)
    ours = list(found.peaks[0] if len(found.peaks) else found.best)  # None, if it keeps rising.
    if not has_location:
        ours.insert(-1, 0)
    with np.errstate(all="ignore"):
        theirs = oracle.fit(
            x, *shapes, scale=scale, **({"loc": location} if has_location else {"floc": 0})
        )
        return oracle.logpdf(x, *theirs).sum() - oracle.logpdf(x, *ours).sum()
