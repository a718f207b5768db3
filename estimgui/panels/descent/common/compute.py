"""One optimizer's run, and what can be said about it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from estimgui.model.memo import Memo
from estimgui.panels.descent.common.settings.descent import MOST_STEPS
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.convergence import Behaviour, Convergence, arrival_step, judge
from estimgui.stats.optimization.optimizers import Optimizer, OptimizerOptions, Trajectory, descend
from estimgui.stats.optimization.problems import Problem
from estimgui.stats.optimization.typed_loss import TypedLoss, with_minima_of_run
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count, show
from estimgui.text.sentences import in_a_list

MOST_ROW_VISITS = 10**9
_NEVER_ARRIVING = (
    Behaviour.CYCLES,
    Behaviour.DIVERGES,
    Behaviour.NO_MINIMUM,
    Behaviour.LOCAL_MINIMUM,
    Behaviour.STUCK,
    Behaviour.UNDEFINED,
    Behaviour.NO_CURVATURE,
)
_ROUND_LENGTHS = (20, 50, 100, 200, 500, 1000, 2000, 5000, MOST_STEPS)


@dataclass(frozen=True)
class OptimizerRun:
    """A path of `horizon` steps, of which `taken` are shown. Playing only moves `taken`."""

    problem: Problem
    optimizer: Optimizer
    tuning: OptimizerOptions
    path: Trajectory
    outcome: Convergence
    taken: int
    horizon: int

    @property
    def now(self) -> int:
        """The last row to show."""
        return min(self.taken, self.path.length)

    @property
    def has_overflowed(self) -> bool:
        """Whether its numbers became too large before the step asked for."""
        return self.taken > self.path.length

    @property
    def position(self) -> Floats | None:
        return None if self.has_overflowed else self.problem.in_units(self.path.positions[self.now])

    @property
    def loss(self) -> float | None:
        return None if self.has_overflowed else float(self.path.losses[self.now])

    @property
    def distance_left(self) -> float | None:
        """As a share of the starting distance from the best point."""
        best = self.problem.surface.optimum
        if best is None or self.has_overflowed:
            return None
        first, last = np.linalg.norm(self.path.positions[[0, self.now]] - best, axis=1).tolist()
        return float(last / first) if first else 0.0

    @property
    def never_arrives(self) -> bool:
        return self.outcome.verdict in _NEVER_ARRIVING

    @property
    def arrival(self) -> int | None:
        """The step at which it converges, if that is within this run."""
        steps = self.outcome.steps_to_converge
        return steps if steps is not None and steps <= self.path.length else None

    @property
    def unconfirmed_arrival(self) -> int | None:
        """The step from which it is near the minimum, if the run cannot show that it stays."""
        best = self.problem.surface.optimum
        if best is None or self.outcome.steps_to_converge is not None:
            return None
        return arrival_step(self.path, best)

    @property
    def starts_at_rest(self) -> bool:
        return self.arrival == 0 or not self.path.gradients.any()


_judged: Memo[tuple[Problem, Trajectory, Convergence]] = Memo(10)


def run(
    problem: Problem,
    optimizer: Optimizer,
    tuning: OptimizerOptions,
    start: tuple[float, ...],
    steps: int,
    shortest: int,
) -> OptimizerRun:
    horizon = next(length for length in _ROUND_LENGTHS if length >= max(steps, shortest))
    surface = problem.surface
    if not surface.is_quadratic and surface.rows * horizon > MOST_ROW_VISITS:
        most = max(length for length in _ROUND_LENGTHS if surface.rows * length <= MOST_ROW_VISITS)
        raise InputError(
            f"{steps:,} steps over {surface.rows:,} rows would take minutes; "
            f"take at most {most:,} steps."
        )

    def make() -> tuple[Problem, Trajectory, Convergence]:
        path = descend(surface, optimizer, tuning, problem.working(np.array(start)), horizon)
        if not np.isfinite([path.losses[0], *path.gradients[0]]).all():
            where = ", ".join(map(show, start))
            raise InputError(
                f"The loss or its gradient has no finite value at the start, {where}; "
                "choose another start."
            )
        met = with_minima_of_run(problem, path.positions, path.losses)
        return met, path, judge(met.surface, optimizer, tuning, path)

    key = problem, optimizer, optimizer.reads(tuning), start, horizon
    met, path, outcome = _judged.get(key, make)
    return OptimizerRun(met, optimizer, tuning, path, outcome, steps, horizon)


def optimum_of(problem: Problem) -> Floats | None:
    best = problem.surface.optimum
    return None if best is None else problem.in_units(best)


def explanations(runs: Mapping[str, OptimizerRun]) -> list[Notice]:
    """Why any quantity of these named runs is undefined."""
    first = next(iter(runs.values()))
    notices = [
        Notice(
            "ran_away",
            f"{name} was stopped after {count(each.path.length, 'step')}: the loss has no "
            "curvature in some direction there, so there is no next step."
            if each.outcome.verdict is Behaviour.NO_CURVATURE
            else f"{name} was stopped after {count(each.path.length, 'step')}: its numbers became "
            "too large to compute, so it has no position after that.",
        )
        for name, each in runs.items()
        if each.has_overflowed and not each.path.is_undefined
    ]
    notices += [
        Notice(
            "undefined_loss",
            f"{name} was stopped after {count(each.path.length, 'step')}: the loss or its "
            "gradient is undefined where the path leads.",
        )
        for name, each in runs.items()
        if each.has_overflowed and each.path.is_undefined
    ]
    if first.problem.obstacle:
        return [first.problem.obstacle, *notices]
    if isinstance(surface := first.problem.surface, TypedLoss):
        if surface.equally_low > 1:
            text = "Several minima are equally low. Each run is compared with the nearest one."
            notices.append(Notice("equal_minima", text))
        if not len(surface.curvatures):
            text = "The loss is not like a parabola at its minimum, so no rate limit applies."
            notices.append(Notice("no_rate_limit", text))
    late = [
        name
        for name, each in runs.items()
        if each.outcome.steps_to_converge is None and not each.has_overflowed
    ]
    if late:
        text = f"{in_a_list(late)} did not clearly converge, so the steps needed are unknown."
        notices.append(Notice("not_converged", text))
    return notices


def compared(runs: list[OptimizerRun]) -> dict[str, object]:
    """The quantities of several runs, one entry for each."""
    return {
        "positions": [each.position for each in runs],
        "losses": [each.loss for each in runs],
        "verdicts": [each.outcome.verdict.value for each in runs],
        "steps_to_converge": [each.outcome.steps_to_converge for each in runs],
    }
