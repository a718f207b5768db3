"""What a chain explores: a family's likelihood times a typed prior."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.scalar import at_point
from estimgui.stats.arrays import Floats
from estimgui.stats.families import Family
from estimgui.stats.mcmc.likelihoods import Point, point_likelihood
from estimgui.stats.mcmc.quadrature import exact_posterior
from estimgui.stats.progress import batches
from estimgui.stats.transforms import Transform
from estimgui.text.messages import InputError


class Posterior:
    """Of one or two parameters. The prior is a density on them as named, up to a constant."""

    def __init__(self, family: Family, x: Floats, prior: Expression) -> None:
        self.family, self.size, self._n = family, len(family.parameters), len(x)
        if self.size > 2:
            raise InputError(
                f"This tab shows one or two parameters, not {self.size}; replace the others by "
                "numbers."
            )
        mle = family.mle(x[None])[0]
        if not np.isfinite(mle).all():
            raise InputError(
                f"The {family.label} likelihood of these data has no peak; add different values."
            )
        self._names = [each.key for each in family.parameters]
        self._prior, self._log_prior = prior, prior.log()
        self._height = family.surface(x).height
        transforms = [Transform(*each.limits) for each in family.parameters]
        self.transforms = (*transforms, Transform())[:2]
        spread = float(np.ptp(np.quantile(x, [0.25, 0.75])) or x.std() or 1)
        widths = [(spread if each.is_identity else 1) / len(x) ** 0.5 for each in transforms]
        with np.errstate(all="ignore"):
            self.exact = exact_posterior(self.log_densities, transforms, mle.tolist(), widths)
        self._likelihood = point_likelihood(family, x, self.exact.widths)

    @np.errstate(all="ignore")
    def log_densities(self, theta: Sequence[Floats]) -> Floats:
        """Up to a constant, on a grid whose first array axis is the first parameter's."""
        values = dict(zip(self._names, theta, strict=True))
        if (self._prior(values) < 0).any():
            raise InputError(
                "The prior is negative for some values of the parameters; correct it, or write "
                "it as max(formula, 0)."
            )
        rows = batches(len(theta[0]), theta[-1].size * min(self._n, 1000), 2_000_000)
        heights = [self._height([theta[0][each.start : each.stop], *theta[1:]]) for each in rows]
        logs = np.concatenate(heights) + self._log_prior(values)
        return np.where(np.isfinite(logs), logs, -np.inf)

    @cached_property
    def log_density(self) -> Callable[[float, float], float]:
        """At one point, up to a constant; −∞ outside the parameters' ranges."""
        likelihood, prior = self._likelihood.log, at_point(self._log_prior, self._keys)
        (left, right), (bottom, top) = ((each.low, each.high) for each in self.transforms)
        infinity = math.inf

        def log_density(a: float, b: float) -> float:
            if left < a < right and bottom < b < top:
                height = likelihood(a, b) + prior((a, b))
                if height < infinity:
                    return height
            return -infinity

        return log_density

    def log_prior(self, theta: Sequence[float]) -> float:
        return float(self._log_prior(dict(zip(self._names, theta, strict=True))))

    @property
    def _keys(self) -> list[str]:
        return [*self._names, ""][:2]

    def log_unconstrained(self, u: float, v: float) -> float:
        """The density of the transformed parameters, which has the Jacobian as a factor."""
        (a, across, _), (b, up, _) = self.transforms[0].at(u), self.transforms[1].at(v)
        return self.log_density(a, b) + math.log(across) + math.log(up)

    @cached_property
    def gradient(self) -> Callable[[float, float], Point]:
        """Of `log_unconstrained`. Where floats run out, it raises as `math` does."""
        first, second = (each.at for each in self.transforms)
        score = self._likelihood.score
        prior_a, prior_b = (
            at_point(self._log_prior.derivative(key), self._keys)
            if key in self._prior.names
            else None
            for key in self._keys
        )

        def gradient(u: float, v: float) -> Point:
            a, across, tilt_a = first(u)
            b, up, tilt_b = second(v)
            slope_a, slope_b = score(a, b)
            if prior_a:
                slope_a += prior_a((a, b))
            if prior_b:
                slope_b += prior_b((a, b))
            return slope_a * across + tilt_a, slope_b * up + tilt_b

        return gradient
