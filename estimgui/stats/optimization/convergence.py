"""Whether a descent arrives: from eigenvalues where they decide it, else from the path."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.optimizers import Optimizer, OptimizerOptions, Trajectory
from estimgui.stats.optimization.surfaces import LossSurface

# A run has arrived once it stays within this share of its starting distance from a minimum.
ARRIVED = 0.01
# A run that swings or jitters may end near the bottom by luck, so it has to arrive this early.
_STAYED = 0.85
_ROUNDING = 1e-12


class Behaviour(StrEnum):
    CONVERGES = "converges"
    OSCILLATES = "converges_oscillating"
    CYCLES = "cycles"
    DIVERGES = "diverges"
    LOCAL_MINIMUM = "local_minimum"
    STUCK = "stuck"
    DESCENDING = "still_descending"
    UNSETTLED = "unsettled"
    NO_MINIMUM = "no_minimum"
    UNDEFINED = "undefined"
    NO_CURVATURE = "no_curvature"


@dataclass(frozen=True)
class Convergence:
    verdict: Behaviour
    rate_limit: float | None
    # May lie beyond the run, where theory gives it.
    steps_to_converge: int | None


def rate_limit(surface: LossSurface, momentum: float = 0.0) -> float | None:
    """The rate above which the best point repels: 2(1 + momentum) / the largest curvature."""
    if not len(surface.curvatures):
        return None
    return 2 * (1 + momentum) / float(surface.curvatures[0])


def judge(
    surface: LossSurface, optimizer: Optimizer, tuning: OptimizerOptions, path: Trajectory
) -> Convergence:
    momentum = optimizer.memory(tuning)
    limit = rate_limit(surface, momentum) if optimizer.is_linear else None
    best = surface.optimum
    arrival = None if best is None else arrival_step(path, best)
    # At a corner, which has no limit, even plain descent swings from side to side.
    is_steady = limit is not None and momentum == 0
    if arrival is not None and not is_steady and arrival > _STAYED * path.length:
        arrival = None
    if limit is None or not surface.is_quadratic:
        repelled = limit is not None and tuning.rate > limit
        arrival = None if repelled else arrival
        if optimizer.uses_hessian and not surface.is_convex and _has_no_newton_step(path):
            return Convergence(Behaviour.NO_CURVATURE, limit, None)
        return Convergence(_observed(surface, path, arrival, repelled), limit, arrival)
    verdict = _predicted(tuning.rate * surface.curvatures, momentum)
    if verdict in (Behaviour.CYCLES, Behaviour.DIVERGES) and path.steps.any():
        arrival = None
    elif arrival is None and best is not None and is_steady:
        arrival = _predicted_arrival(surface, tuning.rate, path.positions[0] - best)
    return Convergence(verdict, limit, arrival)


def _has_no_newton_step(path: Trajectory) -> bool:
    """A run whose loss has risen had diverged before its second derivatives vanished."""
    is_cut_short = path.ran_away and not path.is_undefined
    return is_cut_short and bool(
        path.losses[-1] <= path.losses[0] and np.isinf(path.steps[-1]).all()
    )


def _predicted(scaled_curvatures: Floats, momentum: float) -> Behaviour:
    """Each step multiplies each axis's error by a root of z² − (1 + momentum − ηλ)·z + momentum.

    ηλ is the learning rate times the curvature along that axis.
    Both roots are real and positive, so that nothing overshoots, up to ηλ = (1 − √momentum)².
    """
    largest, limit = float(scaled_curvatures[0]), 2 * (1 + momentum)
    if math.isclose(largest, limit, rel_tol=_ROUNDING):
        return Behaviour.CYCLES
    if largest > limit:
        return Behaviour.DIVERGES
    overshoots = largest > (1 - math.sqrt(momentum)) ** 2 * (1 + _ROUNDING)
    return Behaviour.OSCILLATES if overshoots else Behaviour.CONVERGES


def _predicted_arrival(surface: LossSurface, rate: float, error: Floats) -> int | None:
    """Plain descent shrinks the error steadily along each axis, so bisect on the step count."""
    shares = (surface.axes @ error) ** 2 / (error @ error)
    # log |1 − ηλ|², which keeps its digits when ηλ is tiny.
    decays = [
        -math.inf if scaled == 1 else 2 * math.log1p(-min(scaled, 2 - scaled))
        for scaled in (rate * surface.curvatures).tolist()
    ]
    terms = list(zip(shares.tolist(), decays, strict=True))

    def arrived(steps: int) -> bool:
        return sum(share * math.exp(steps * decay) for share, decay in terms) <= ARRIVED**2

    low, high = 0, 1
    while not arrived(high):
        low, high = high, 2 * high
        if high > 2**70:
            return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if arrived(middle) else (middle, high)
    return high


def arrival_step(path: Trajectory, target: Floats) -> int | None:
    """The first step from which the path stays near `target` until it ends."""
    distances = np.linalg.norm(path.positions - target, axis=1)
    reach = max(ARRIVED * distances[0], _ROUNDING * float(np.abs(target).max()))
    outside = np.flatnonzero(distances > reach)
    if not len(outside):
        return 0
    return None if path.ran_away or outside[-1] == path.length else int(outside[-1]) + 1


def _observed(
    surface: LossSurface, path: Trajectory, arrival: int | None, repelled: bool
) -> Behaviour:
    if not surface.has_minimum:
        return Behaviour.NO_MINIMUM
    if arrival is not None:
        return Behaviour.CONVERGES
    if path.is_undefined:
        return Behaviour.UNDEFINED
    losses = path.losses
    # From a start beside the minimum, the first steps can multiply the loss without diverging.
    if path.ran_away or losses[-1] > 1e3 * max(np.abs(losses[:3]).max(), _ROUNDING):
        return Behaviour.DIVERGES
    if any(arrival_step(path, other) is not None for other in surface.other_minima):
        return Behaviour.LOCAL_MINIMUM
    end = path.positions[-1]
    # One batch can have no gradient where all the rows together have one.
    if np.abs(path.steps[-1]).max() <= _ROUNDING * np.abs(end).max() and np.abs(
        surface.gradient(end)
    ).max() < 1e-9 * max(1.0, losses[0]):
        # Without a single best point, every resting place of a convex loss is a minimum.
        is_minimum = surface.is_convex and surface.optimum is None
        return Behaviour.CONVERGES if is_minimum else Behaviour.STUCK
    earlier, latest = np.array_split(losses[len(losses) // 2 :], 2)
    falling = not len(latest) or latest.mean() <= earlier.min() + _ROUNDING * abs(earlier.min())
    return Behaviour.DESCENDING if falling and not repelled else Behaviour.UNSETTLED
