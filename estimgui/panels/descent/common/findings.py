"""Findings that several descent views share."""

from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.scene.finding import Finding
from estimgui.stats.optimization.typed_loss import TypedLoss


class ZeroGradientAtStart(Finding):
    text = "The gradient is zero at the start, so no step changes the position. Move the start."


class ComputedGradientIsZero(Finding):
    text = (
        "The computer gets a gradient of 0 at the start, so no step changes the position. This "
        "can also happen at a corner, where there is no true gradient. Move the start."
    )


class StartsAtMinimum(Finding):
    text = "The start is already at the minimum. Move the start."


class LossHasNoMinimum(Finding):
    text = "This loss has no minimum: wherever a path is, another point has a smaller loss."


class ManyEqualMinima(Finding):
    text = "Many points have the same lowest loss, so there is no single minimum to find."


class NoLowestPointFound(Finding):
    text = "A numerical search found no single lowest point of this loss."


def at_rest(run: OptimizerRun) -> Finding:
    """A minimum at a corner or at an edge has no gradient."""
    may_be_corner = run.arrival == 0 and not len(run.problem.surface.curvatures)
    if may_be_corner:
        return StartsAtMinimum()
    is_typed = isinstance(run.problem.surface, TypedLoss)
    return ComputedGradientIsZero() if is_typed else ZeroGradientAtStart()
