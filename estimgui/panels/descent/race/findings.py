"""Which optimizer converges first, and what that comparison leaves out."""

import numpy as np

from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.panels.descent.common.findings import (
    LossHasNoMinimum,
    ManyEqualMinima,
    NoLowestPointFound,
    at_rest,
)
from estimgui.panels.descent.race.model import OptimizersResult, longest_distance
from estimgui.scene.finding import Finding
from estimgui.text.sentences import in_a_list


class ConvergesFirst(Finding):
    text = "{name} converges to the minimum first, in {steps:step}."
    name: str
    steps: int


class ConvergeTogether(Finding):
    text = "{names} converge to the minimum first, each in {steps:step}."
    names: str
    steps: int


class NoneConverges(Finding):
    text = "No optimizer converges to the lowest point of the loss in {steps:step}."
    steps: int


class TooFewStepsToRank(Finding):
    text = "{name} ends near the minimum, but more steps are needed to see whether it stays there."
    name: str


class StepLengthTooSmall(Finding):
    text = (
        "{name} moves only about {length} per step, which is too little for this distance. "
        "Raise its learning rate under More."
    )
    name: str
    length: float


class HessianIsCostly(Finding):
    text = (
        "But {name} needs all the second derivatives at each step, which is slow in large models."
    )
    name: str


def findings(result: OptimizersResult) -> list[Finding]:
    runs = list(result.runs.values())
    surface = runs[0].problem.surface
    if surface.optimum is None and not surface.is_convex:
        return [NoLowestPointFound()]
    if surface.optimum is None:
        return [ManyEqualMinima() if surface.has_minimum else LossHasNoMinimum()]
    if all(run.starts_at_rest for run in runs):
        return [at_rest(runs[0])]
    remarks: list[Finding] = [
        StepLengthTooSmall(run.optimizer.label, run.tuning.rate)
        for run in runs
        if _steps_are_too_short(run)
    ]
    if not result.ranking:
        near = [run.optimizer.label for run in runs if run.unconfirmed_arrival is not None]
        return [
            TooFewStepsToRank(near[0]) if near else NoneConverges(runs[0].horizon),
            *remarks[:1],
        ]
    first = result.ranking[0]
    steps = first.arrival or 0
    tied = [run.optimizer.label for run in result.ranking if run.arrival == steps]
    if first.optimizer.uses_hessian:
        remarks.append(HessianIsCostly(first.optimizer.label))
    if len(tied) > 1:
        return [ConvergeTogether(in_a_list(tied), steps), *remarks[:1]]
    return [ConvergesFirst(tied[0], steps), *remarks[:1]]


def _steps_are_too_short(run: OptimizerRun) -> bool:
    rate = run.tuning.rate
    if not run.optimizer.rate_is_length or 1.2 * rate * run.horizon >= longest_distance(run):
        return False
    return bool(0.7 * rate < np.abs(run.path.steps).max(axis=1).mean() < 1.3 * rate)
