"""What one run did, read from its whole path. The verdict is about the rate, and may differ."""

import numpy as np

from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.panels.descent.common.findings import (
    LossHasNoMinimum,
    ManyEqualMinima,
    NoLowestPointFound,
    at_rest,
)
from estimgui.scene.finding import Finding
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.convergence import ARRIVED, Behaviour
from estimgui.text.precision import digits_apart

_NARROW = 50
"""The ratio of the largest curvature to the smallest that makes a valley narrow."""
_STALLED = 1e-7


class RunOverflows(Finding):
    text = "The run diverges: after {steps:step}, its numbers are too large to compute."
    steps: int


class NoNewtonStep(Finding):
    text = (
        "The run stops after {steps:step}: the loss has no curvature in some direction there, so "
        "Newton's method has no next step."
    )
    steps: int


class RunReachesUndefinedLoss(Finding):
    text = "The run stops after {steps:step}, because the loss or its gradient becomes undefined."
    steps: int


class RunDiverges(Finding):
    text = (
        "The run diverges: in {steps:step}, the loss rises from {first:{digits}} "
        "to {last:{digits}}."
    )
    steps: int
    first: float
    last: float
    digits: int


class LossAfterRun(Finding):
    text = "A run of {steps:step} takes the loss from {first:{digits}} to {last:{digits}}."
    steps: int
    first: float
    last: float
    digits: int


class RateAboveLimit(Finding):
    text = "The learning rate is above the limit of {limit:{digits}}, so the minimum is unstable."
    limit: float
    digits: int


class RateAtLimit(Finding):
    text = "The learning rate is exactly at the limit, so the path oscillates and never settles."


class HessianStepIsExact(Finding):
    text = (
        "This optimizer also uses the second derivatives. The loss is quadratic, so one step "
        "reaches the minimum."
    )


class ConvergesIn(Finding):
    text = "The run converges to the minimum in {steps:step}."
    steps: int


class StepsShorten(Finding):
    text = "The gradient gets smaller near the minimum, so the steps get shorter."


class PathOvershoots(Finding):
    text = "Step {step} overshoots: it takes the path past the minimum."
    step: int


class EndsNearLocalMinimum(Finding):
    text = (
        "The run ends near a local minimum, with a loss of {loss}. The lowest loss, {lowest}, "
        "is at another point. Try another start."
    )
    loss: float
    lowest: float


class EndsAtSaddleOrMaximum(Finding):
    text = "The run stops where the gradient is zero, but this is a saddle point or a maximum."


class StallsInValley(Finding):
    text = (
        "The path almost stops on the flat floor of a narrow valley, before it reaches the "
        "minimum. Where it stops depends on the start."
    )


class SlowInValley(Finding):
    text = (
        "The loss is a narrow valley. Its steep sides limit the learning rate, so progress "
        "along its flat floor is slow."
    )


class DistanceRemains(Finding):
    text = "A run of {steps:step} leaves {share:%1} of the distance to the minimum."
    steps: int
    share: float


class EveryStepLowersLoss(Finding):
    text = "Every step lowers the loss."


class BatchesAreRandom(Finding):
    text = "Each step uses only {size} of the {rows} rows, so it is partly random."
    size: int
    rows: int


def findings(run: OptimizerRun) -> list[Finding]:
    surface, path, limit = run.problem.surface, run.path, run.outcome.rate_limit
    if run.starts_at_rest:
        return [at_rest(run)]
    if not surface.has_minimum:
        return [LossHasNoMinimum()]
    if run.outcome.verdict is Behaviour.CYCLES:
        return [RateAtLimit()]
    if limit is not None and run.tuning.rate > limit:
        # The limit is that of the lowest minimum, which no other start would reach either.
        is_elsewhere = run.outcome.verdict is Behaviour.LOCAL_MINIMUM
        ending = None if is_elsewhere else _ending(run)
        above = RateAboveLimit(limit, digits_apart(limit, run.tuning.rate))
        return [ending or _loss_change(run), above]
    if ending := _ending(run):
        return [ending]
    if surface.optimum is None:
        return [_loss_change(run), ManyEqualMinima() if surface.is_convex else NoLowestPointFound()]
    errors = path.positions - surface.optimum
    if run.arrival is None:
        found = _unfinished(run, errors)
    else:
        found = _converged(run, errors, run.arrival)
    if run.optimizer.uses_batches and run.tuning.batch_size < surface.rows:
        return [found[-1], BatchesAreRandom(run.tuning.batch_size, surface.rows)]
    return found


def _loss_change(
    run: OptimizerRun, kind: type[LossAfterRun | RunDiverges] = LossAfterRun
) -> Finding:
    first, last = run.path.losses[[0, -1]].tolist()
    digits = digits_apart(first, last)
    # Only RunDiverges says that the two losses differ.
    return kind(run.path.length, first, last, digits if kind is RunDiverges else min(6, digits))


def _ending(run: OptimizerRun) -> Finding | None:
    """How a run fails for good, if it does."""
    surface, path = run.problem.surface, run.path
    match run.outcome.verdict:
        case Behaviour.UNDEFINED:
            return RunReachesUndefinedLoss(path.length)
        case Behaviour.NO_CURVATURE:
            return NoNewtonStep(path.length)
        case Behaviour.DIVERGES if path.ran_away:
            return RunOverflows(path.length)
        case Behaviour.DIVERGES if path.losses[-1] > path.losses[0]:
            return _loss_change(run, RunDiverges)
        case Behaviour.LOCAL_MINIMUM if surface.optimum is not None:
            lowest = surface.loss(surface.minima[0][None])[0]
            return EndsNearLocalMinimum(float(path.losses[-1]), float(lowest))
        case Behaviour.STUCK if np.linalg.eigvalsh(surface.hessian(path.positions[-1]))[0] < -1e-9:
            return EndsAtSaddleOrMaximum()
    return None


def _overshoot(errors: Floats) -> list[Finding]:
    """The first step that ends clearly beyond the minimum, as seen from the start."""
    beyond = np.flatnonzero(errors @ errors[0] < -ARRIVED * (errors[0] @ errors[0]))
    return [PathOvershoots(int(step)) for step in beyond[:1]]


def _steps_shorten(run: OptimizerRun, steps: int) -> bool:
    """Whether the steps follow the gradient alone, and visibly shrink."""
    if not run.optimizer.is_linear or run.optimizer.memory(run.tuning):
        return False
    lengths = np.linalg.norm(run.path.steps[:steps], axis=1)
    return bool((np.diff(lengths) < 0).all() and lengths[-1] < lengths[0] / 2)


def _converged(run: OptimizerRun, errors: Floats, arrival: int) -> list[Finding]:
    if run.optimizer.uses_hessian and run.problem.surface.is_quadratic:
        return [HessianStepIsExact()]
    how = _overshoot(errors)
    if not how and _steps_shorten(run, arrival):
        how = [StepsShorten()]
    return [*how, ConvergesIn(arrival)]


def _unfinished(run: OptimizerRun, errors: Floats) -> list[Finding]:
    surface, path = run.problem.surface, run.path
    first, last = np.linalg.norm(errors[[0, -1]], axis=1).tolist()
    if not first or not ARRIVED < last / first <= 1:
        return [*(_overshoot(errors) if first else []), _loss_change(run)]
    remains = DistanceRemains(path.length, last / first)
    if overshoot := _overshoot(errors):
        return [*overshoot, remains]
    if run.optimizer.is_linear and surface.is_quadratic:
        steepest, flattest = surface.curvatures[[0, -1]]
        is_on_floor = abs(surface.axes[0] @ errors[-1]) < ARRIVED * last
        # With a rate far below the limit, the valley is not what makes the run slow.
        if steepest > _NARROW * flattest and is_on_floor and run.tuning.rate * steepest > 0.1:
            if np.linalg.norm(path.steps[-1]) < _STALLED * last:
                return [StallsInValley()]
            return [SlowInValley(), remains]
    if last < first / 2 and _steps_shorten(run, path.length):
        return [StepsShorten(), remains]
    return [EveryStepLowersLoss(), remains] if (np.diff(path.losses) < 0).all() else [remains]
