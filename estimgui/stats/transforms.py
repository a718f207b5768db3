"""Maps from the whole real line onto a parameter's range."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logit

from estimgui.stats.arrays import Floats


@dataclass(frozen=True)
class Transform:
    """The identity, an exponential from one limit, or a logistic curve between two."""

    low: float = -math.inf
    high: float = math.inf

    @property
    def is_identity(self) -> bool:
        return math.isinf(self.low) and math.isinf(self.high)

    def at(self, u: float) -> tuple[float, float, float]:
        """θ, the Jacobian |dθ/du|, and the slope of the Jacobian's log. θ rises with u."""
        if self.high == math.inf:
            if self.low == -math.inf:
                return u, 1.0, 0.0
            distance = math.exp(u)
            return self.low + distance, distance, 1.0
        distance = math.exp(-u)
        if self.low == -math.inf:
            return self.high - distance, distance, -1.0
        share, length = 1 / (1 + distance), self.high - self.low
        return self.low + length * share, length * share * share * distance, 1 - 2 * share

    def constrained(self, u: Floats) -> Floats:
        if self.is_identity:
            return u
        if math.isfinite(length := self.high - self.low):
            # Measured from the nearer limit, which keeps the digits there.
            return np.where(u < 0, self.low + length * expit(u), self.high - length * expit(-u))
        return self.low + np.exp(u) if math.isfinite(self.low) else self.high - np.exp(-u)

    def log_jacobian(self, u: Floats) -> Floats:
        if math.isfinite(length := self.high - self.low):
            return np.asarray(math.log(length) + log_expit(u) + log_expit(-u))
        return u * (math.isfinite(self.low) - math.isfinite(self.high))

    def unconstrained(self, theta: float) -> float:
        """Infinite at a limit."""
        if self.is_identity:
            return theta
        if math.isfinite(self.high - self.low):
            return float(logit((theta - self.low) / (self.high - self.low)))
        distance, side = min((theta - self.low, 1), (self.high - theta, -1))
        return side * (math.log(distance) if distance > 0 else -math.inf)


@dataclass(frozen=True)
class OpenRange(Transform):
    """For integrals: in the stretched coordinate t, even a heavy tail falls quickly.

    Without limits, the value is `centre` + `width` · sinh(t).
    """

    centre: float = 0
    width: float = 1

    def value(self, t: Floats) -> Floats:
        return self.centre + self.width * np.sinh(t) if self.is_identity else self.constrained(t)

    def stretched(self, value: Floats) -> Floats:
        if self.is_identity:
            return np.arcsinh((value - self.centre) / self.width)
        above = np.log(value - self.low) if math.isfinite(self.low) else 0 * value
        return above - np.log(self.high - value) if math.isfinite(self.high) else above

    def log_stretch(self, t: Floats) -> Floats:
        """The log of d(value) / dt."""
        return np.log(self.width * np.cosh(t)) if self.is_identity else self.log_jacobian(t)
