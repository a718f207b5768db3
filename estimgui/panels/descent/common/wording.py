"""Runs in words."""

import numpy as np

from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.convergence import ARRIVED, Behaviour
from estimgui.text.numbers import count, show
from estimgui.text.precision import without_residue

_VERDICTS: dict[str, str] = {
    Behaviour.CONVERGES: "Converges",
    Behaviour.OSCILLATES: "Converges",
    Behaviour.CYCLES: "Oscillates",
    Behaviour.DIVERGES: "Diverges",
    Behaviour.LOCAL_MINIMUM: "Local minimum",
    Behaviour.STUCK: "Stops moving",
    Behaviour.DESCENDING: "Not settled",
    Behaviour.UNSETTLED: "Not settled",
    Behaviour.NO_MINIMUM: "No minimum",
    Behaviour.UNDEFINED: "Undefined loss",
    Behaviour.NO_CURVATURE: "No curvature",
}


def point(values: Floats | None, digits: int = 3) -> str:
    if values is None:
        return "undefined"
    size = float(abs(values).max())
    texts = [show(without_residue(value, size, 1e-14), digits) for value in values.tolist()]
    # Commas between the numbers would be lost among those that mark thousands.
    between = "; " if any("," in text for text in texts) else ", "
    return texts[0] if len(texts) == 1 else f"({between.join(texts)})"


def verdict_name(verdict: str) -> str:
    return _VERDICTS[verdict]


def _visibly_oscillates(run: OptimizerRun) -> bool:
    """Whether the path lies clearly on both sides of the minimum, along some axis of the loss."""
    surface = run.problem.surface
    errors = (run.path.positions - surface.minima[0]) @ surface.axes.T
    visible = ARRIVED * np.linalg.norm(errors[0])
    return bool(((errors.max(axis=0) > visible) & (errors.min(axis=0) < -visible)).any())


def verdict_note(run: OptimizerRun) -> str:
    """Where theory gives the verdict, it is about the rate and may not show in this run."""
    match run.outcome.verdict:
        case Behaviour.CYCLES | Behaviour.DIVERGES if run.starts_at_rest:
            return "from other starts"
        case Behaviour.CYCLES:
            return "without end"
        case Behaviour.DESCENDING | Behaviour.UNSETTLED:
            return f"in {count(run.path.length, 'step')}"
        case Behaviour.CONVERGES | Behaviour.OSCILLATES if run.arrival is None:
            return "in the long run"
        case Behaviour.OSCILLATES if _visibly_oscillates(run):
            return "with oscillation"
    return ""


def steps_needed(run: OptimizerRun, steps: int | None) -> str:
    """Writes a run's `steps_to_converge`, or what is known of it."""
    if steps is not None or run.problem.surface.optimum is None:
        return show(steps)
    if run.unconfirmed_arrival is not None:
        return "unknown"
    return "never" if run.never_arrives else f"over {run.horizon:,}"
