"""Update rules, and the one loop that runs them all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import sqrt
from typing import Any, cast

import numpy as np

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.optimization.surfaces import LossSurface, Objective
from estimgui.stats.progress import report
from estimgui.stats.sampling.draws import uniform_samples

# A run stops here, while its numbers can still be squared and drawn.
RUNAWAY = 1e100
ADAM_DECAYS = (0.9, 0.999)
ADAM_EPSILON = 1e-8
# With fewer coordinates than this, plain floats are faster.
_FEWEST_FOR_ARRAYS = 16


@dataclass(frozen=True)
class OptimizerOptions:
    rate: float
    momentum: float = 0.0
    batch_size: int = 1
    seed: int = 0


# Given the position and the gradient there, a rule returns the step to add.
UpdateRule = Callable[[Floats, Floats], Floats]


def _plain(surface: Objective, tuning: OptimizerOptions) -> UpdateRule:
    factor = np.array(-tuning.rate)  # numpy takes this faster than a Python number.
    return lambda position, gradient: cast(Floats, factor * gradient)


def _momentum(surface: Objective, tuning: OptimizerOptions) -> UpdateRule:
    step: Floats = np.zeros(1)
    momentum, rate = np.array(tuning.momentum), np.array(tuning.rate)

    def rule(position: Floats, gradient: Floats) -> Floats:
        nonlocal step
        step = momentum * step - rate * gradient
        return cast(Floats, step)

    return rule


def _adam(surface: Objective, tuning: OptimizerOptions) -> UpdateRule:
    keep_mean, keep_square = ADAM_DECAYS
    new_mean, new_square = 1 - keep_mean, 1 - keep_square
    constants = [np.array(x) for x in (keep_mean, new_mean, keep_square, new_square, ADAM_EPSILON)]
    means: Any = None
    squares: Any = None
    taken = 0

    def rule(position: Floats, gradient: Floats) -> Floats:
        nonlocal means, squares, taken
        is_short = len(gradient) < _FEWEST_FOR_ARRAYS
        if not taken:
            zeros = np.zeros((2, len(gradient)))
            means, squares = zeros.tolist() if is_short else zeros
        taken += 1
        rate, filled = -tuning.rate / (1 - keep_mean**taken), 1 - keep_square**taken
        if not is_short:
            keep_means, new_means, keep_squares, new_squares, epsilon = constants
            means = keep_means * means + new_means * gradient
            squares = keep_squares * squares + new_squares * gradient * gradient
            return cast(Floats, rate * means / (np.sqrt(squares / filled) + epsilon))
        step = gradient.tolist()
        for axis, slope in enumerate(step):
            means[axis] = mean = keep_mean * means[axis] + new_mean * slope
            squares[axis] = square = keep_square * squares[axis] + new_square * slope * slope
            step[axis] = rate * mean / (sqrt(square / filled) + ADAM_EPSILON)
        return np.array(step)

    return rule


def _newton(surface: Objective, tuning: OptimizerOptions) -> UpdateRule:
    assert isinstance(surface, LossSurface)
    return surface.newton_step


@dataclass(frozen=True)
class Optimizer:
    label: str
    rule: Callable[[Objective, OptimizerOptions], UpdateRule]
    uses_rate: bool = True
    uses_momentum: bool = False
    uses_batches: bool = False
    uses_hessian: bool = False
    # The step is a fixed linear function of exact gradients, so eigenvalues decide stability.
    is_linear: bool = False
    # The rate is the length of a step, not a multiple of the gradient.
    rate_is_length: bool = False

    def memory(self, tuning: OptimizerOptions) -> float:
        """The share of the last step that is added to the next."""
        return tuning.momentum if self.uses_momentum else 0.0

    def reads(self, tuning: OptimizerOptions) -> OptimizerOptions:
        """`tuning` without what this optimizer ignores, so that equal runs compare equal."""
        batching = (tuning.batch_size, tuning.seed) if self.uses_batches else (1, 0)
        return OptimizerOptions(
            tuning.rate if self.uses_rate else 1.0, self.memory(tuning), *batching
        )


OPTIMIZERS = {
    "plain": Optimizer("Plain", _plain, is_linear=True),
    "momentum": Optimizer("Momentum", _momentum, uses_momentum=True, is_linear=True),
    "minibatch": Optimizer("Mini-batch", _plain, uses_batches=True),
    "adam": Optimizer("Adam", _adam, rate_is_length=True),
    "newton": Optimizer("Newton", _newton, uses_rate=False, uses_hessian=True),
}


@dataclass(frozen=True)
class Trajectory:
    """Row k holds the position after k updates, and the gradient, step and loss found there."""

    positions: Floats
    gradients: Floats
    steps: Floats
    losses: Floats
    ran_away: bool
    """It was cut short: its numbers became too large, or it `is_undefined`."""
    is_undefined: bool = False
    """The next step has no value, or leads to where the loss has none."""

    @property
    def length(self) -> int:
        """The number of updates made."""
        return len(self.positions) - 1


def shuffled_batches(rows: int, tuning: OptimizerOptions) -> Iterator[Ints]:
    """Each pass shuffles the rows afresh; a remainder too short for a batch sits that pass out."""
    size = min(tuning.batch_size, rows)
    passes = max(1, 2048 // rows)
    first = 0
    while True:
        keys = uniform_samples(tuning.seed, range(first, first + passes), rows, "batches")
        yield from keys.argsort(axis=1)[:, : rows - rows % size].reshape(-1, size)
        first += passes


def descend(
    surface: Objective, optimizer: Optimizer, tuning: OptimizerOptions, start: Floats, steps: int
) -> Trajectory:
    """Make `steps` updates, or as many as stay finite."""
    rule = optimizer.rule(surface, tuning)
    batches = (
        shuffled_batches(surface.rows, tuning) if optimizer.uses_batches and surface.rows else None
    )
    rows: list[Floats] = []
    stride = max(1, min(256, 200_000 // max(1, surface.rows)))
    position = start
    with np.errstate(all="ignore"):
        for step in range(steps + 1):
            gradient = (
                surface.batch_gradient(position, next(batches))
                if batches
                else surface.gradient(position)
            )
            move = rule(position, gradient)
            rows += position, gradient, move
            position = position + move
            if not optimizer.uses_rate and (np.abs(move) <= 1e-14 * np.abs(position)).all():
                # Whole steps this small are only rounding, and every later row would repeat them.
                rows += [position, 0 * move, 0 * move] * (steps - step)
                break
            if (step + 1) % stride == 0:
                report(step / steps if steps else 1.0)
                if not np.abs(position).max() < RUNAWAY:
                    break
        positions, gradients, moves = np.concatenate(rows).reshape(-1, 3, len(start)).swapaxes(0, 1)
        tame = np.abs(positions).max(axis=1) < RUNAWAY
        losses = surface.loss(positions[: _leading(tame)])
        kept = _leading(np.abs(losses) < RUNAWAY**2)
    # Far out, ∞ − ∞ is only an overflow.
    is_undefined = (
        kept <= steps
        and abs(losses[kept - 1]) < RUNAWAY**0.5
        and (not np.isfinite(gradients[kept - 1]).all() or np.isnan(losses[kept : kept + 1]).any())
    )
    return Trajectory(
        positions[:kept],
        gradients[:kept],
        moves[:kept],
        losses[:kept],
        kept <= steps,
        bool(is_undefined),
    )


def _leading(good: Bools) -> int:
    """How many rows come before the first bad one. The start always counts."""
    return len(good) if good.all() else max(1, int(good.argmin()))
