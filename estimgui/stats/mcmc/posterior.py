"""What a chain explores: a family's likelihood times a typed prior."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.scalar import at_point
from estimgui.formulas.tree import Call, Name, Node, Number
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.landmarks import check_density_near, landmarks_of
from estimgui.stats.families import Family
from estimgui.stats.families.typed.family import TypedFamily
from estimgui.stats.mcmc.likelihoods import WRITTEN_OUT, Point, PointDensity, as_point
from estimgui.stats.mcmc.quadrature import exact_posterior
from estimgui.stats.progress import in_batches
from estimgui.stats.transforms import Transform
from estimgui.text.messages import InputError

_MOST_LANDMARKS = 8


def _powers(node: Node, names: Sequence[str]) -> Floats | None:
    """The power of each of `names`, if the formula is a constant times a product of such powers."""
    match node:
        case Number():
            return np.zeros(len(names))
        case Name(name) if name in names:
            return np.array([float(each == name) for each in names])
        case Call("^", (base, Number(power))) if (inner := _powers(base, names)) is not None:
            return power * inner
        case Call("*" | "/", (left, right)):
            first, second = _powers(left, names), _powers(right, names)
            if first is not None and second is not None:
                return first + second if node.operation == "*" else first - second
    return None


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
                "The likelihood of these data has no peak; change the data or the family. "
                f"{family.why_no_maximum(x)}"
            )
        self._names = [each.key for each in family.parameters]
        self._prior, self._log_prior = prior, prior.log()
        self._height = family.surface(x).height
        transforms = [Transform(*each.limits) for each in family.parameters]
        self.transforms = (*transforms, Transform())[:2]
        spread = float(np.ptp(np.quantile(x, [0.25, 0.75])) or x.std() or 1)
        widths = [(spread if each.is_identity else 1) / len(x) ** 0.5 for each in transforms]
        largest = (
            family.density.largest.tolist()
            if isinstance(family, TypedFamily)
            else [math.inf] * self.size
        )
        with np.errstate(all="ignore"):
            marks = [self._landmarks(mle.tolist(), index) for index in range(self.size)]
            self.exact = exact_posterior(
                self.log_densities, transforms, mle.tolist(), widths, largest, marks
            )
        positive = [each.key if each.limits[0] == 0 else "" for each in family.parameters]
        powers = _powers(prior.tree, positive)
        written = WRITTEN_OUT.get(family.key, lambda *_: None)
        whole = None if powers is None else written(x, *as_point(powers.tolist()))
        self._density = whole or self._with_prior(written(x, 0, 0) or self._from_surface())
        self.gradient = self._density.gradient
        """Of `log_unconstrained`. Where floats run out, it raises as `math` does."""

    def _landmarks(self, mle: list[float], index: int) -> list[float]:
        name, limits = self._names[index], self.transforms[index]
        held = dict(zip(self._names, mle, strict=True))
        marks = landmarks_of(self._prior, [name], dict.fromkeys(self._names, math.nan))
        inside = marks[(limits.low < marks) & (marks < limits.high)]
        found: list[float] = sorted(inside.tolist(), key=abs)[:_MOST_LANDMARKS]
        for value in {0.0, *found} if name in self._prior.names else ():
            theta = list((held | {name: value}).values())
            if limits.low < value < limits.high and self._height(theta) > -math.inf:
                check_density_near(lambda at: self._log_prior(held | {name: at}), value)
        return found

    @np.errstate(all="ignore")
    def log_densities(self, theta: Sequence[Floats]) -> Floats:
        """Up to a constant, on a grid whose first array axis is the first parameter's."""
        values = dict(zip(self._names, theta, strict=True))
        if (self._prior(values) < 0).any():
            raise InputError(
                "The prior is negative for some values of the parameters; correct it, or write "
                "it as max(formula, 0)."
            )
        width = theta[-1].size * min(self._n, 1000)
        logs = in_batches(lambda at: self._height([at, *theta[1:]]), theta[0], width, 2_000_000)
        logs = logs + self._log_prior(values)
        return np.where(np.isfinite(logs), logs, -np.inf)

    @cached_property
    def log_density(self) -> Callable[[float, float], float]:
        """At one point, up to a constant; −∞ outside the parameters' ranges."""
        log = self._density.log
        (left, right), (bottom, top) = ((each.low, each.high) for each in self.transforms)
        infinity = math.inf

        def log_density(a: float, b: float) -> float:
            if left < a < right and bottom < b < top:
                height = log(a, b)
                if height < infinity:
                    return height
            return -infinity

        return log_density

    def log_prior(self, theta: Sequence[float]) -> float:
        return float(self._log_prior(dict(zip(self._names, theta, strict=True))))

    def log_unconstrained(self, u: float, v: float) -> float:
        """The density of the transformed parameters, which has the Jacobian as a factor."""
        (a, across, _), (b, up, _) = self.transforms[0].at(u), self.transforms[1].at(v)
        return self.log_density(a, b) + math.log(across) + math.log(up)

    def _from_surface(self) -> PointDensity:
        """The score is a central difference. A sampler stays exact with an approximate one."""
        height, size, nudges = self._height, self.size, 1e-4 * self.exact.widths
        moves = np.hstack([np.diag(nudges), -np.diag(nudges)])
        first, second = (each.at for each in self.transforms)

        def gradient(u: float, v: float) -> Point:
            (a, across, tilt_a), (b, up, tilt_b) = first(u), second(v)
            heights = height(list(np.array((a, b)[:size])[:, None] + moves))
            slopes = (heights[:size] - heights[size:]) / (2 * nudges)
            slope_a, slope_b = as_point(np.where(np.isfinite(slopes), slopes, 0).tolist())
            return slope_a * across + tilt_a, slope_b * up + tilt_b

        return PointDensity(lambda *point: float(height(point[:size])), gradient)

    def _with_prior(self, likelihood: PointDensity) -> PointDensity:
        keys, (log, score) = [*self._names, ""][:2], likelihood
        first, second = (each.at for each in self.transforms)
        prior = at_point(self._log_prior, keys)
        # Only a Hamiltonian chain needs these, and a prior may have none.
        derivative = cache(lambda key: at_point(self._log_prior.derivative(key), keys))
        has_a, has_b = (key in self._prior.names for key in keys)

        def gradient(u: float, v: float) -> Point:
            (a, across, _), (b, up, _) = first(u), second(v)
            slope_u, slope_v = score(u, v)
            if has_a:
                slope_u += derivative(keys[0])((a, b)) * across
            if has_b:
                slope_v += derivative(keys[1])((a, b)) * up
            return slope_u, slope_v

        return PointDensity(lambda a, b: log(a, b) + prior((a, b)), gradient)
