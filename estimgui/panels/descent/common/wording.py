"""Runs in words."""

from estimgui.panels.descent.common.compute import Run
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.convergence import Behaviour
from estimgui.text.numbers import count, show

_HEADLINES = {
    Behaviour.CONVERGES: ("Converges", "it settles"),
    Behaviour.OSCILLATES: ("Converges", "with overshoot"),
    Behaviour.CYCLES: ("Cycles", "for ever"),
    Behaviour.DIVERGES: ("Diverges", "it flies away"),
    Behaviour.LOCAL_MINIMUM: ("Trapped", "in a local minimum"),
    Behaviour.STUCK: ("Stuck", "on level ground"),
    Behaviour.DESCENDING: ("On its way", "still descending"),
    Behaviour.UNSETTLED: ("Unsettled", "still swinging"),
    Behaviour.NO_MINIMUM: ("No minimum", "nowhere to settle"),
}
_SHORT_VERDICTS = {
    Behaviour.CONVERGES: "converges",
    Behaviour.OSCILLATES: "converges, overshooting",
    Behaviour.CYCLES: "cycles",
    Behaviour.DIVERGES: "diverges",
    Behaviour.LOCAL_MINIMUM: "local minimum",
    Behaviour.STUCK: "stuck",
    Behaviour.DESCENDING: "on its way",
    Behaviour.UNSETTLED: "unsettled",
    Behaviour.NO_MINIMUM: "no minimum",
}
_CRAWL = 200
_STALL = 10**7


def point(values: Floats | None, digits: int = 3) -> str:
    if values is None:
        return "undefined"
    texts = [show(value, digits) for value in values.tolist()]
    # Commas between the numbers would be lost among those that mark thousands.
    between = "; " if any("," in text for text in texts) else ", "
    return texts[0] if len(texts) == 1 else f"({between.join(texts)})"


def headline(run: Run) -> tuple[str, str]:
    """The verdict in a word or two, and its small print."""
    word, note = _HEADLINES[run.outcome.verdict]
    is_slow = (run.outcome.steps_to_converge or 0) > _CRAWL
    return (
        word,
        "but very slowly" if is_slow and run.outcome.verdict is Behaviour.CONVERGES else note,
    )


def verdict(run: Run) -> str:
    return _SHORT_VERDICTS[run.outcome.verdict]


def steps_needed(run: Run) -> str:
    if run.outcome.steps_to_converge is not None:
        return show(run.outcome.steps_to_converge)
    if run.never_arrives:
        return "never"
    return "undefined" if run.problem.surface.optimum is None else f"over {run.horizon:,}"


def reading(run: Run, can_standardize: bool) -> str:
    """The live sentence."""
    outcome, path = run.outcome, run.path
    if outcome.verdict is Behaviour.NO_MINIMUM:
        return "The loss can always be made smaller, so the coefficients grow without settling."
    if outcome.steps_to_converge == 0 or not path.gradients.any():
        return (
            "It starts where the gradient is zero, so it stays put. Move the start to see it step."
        )
    if outcome.verdict is Behaviour.DIVERGES:
        return _why_it_diverges(run, can_standardize)
    if outcome.verdict in (Behaviour.CONVERGES, Behaviour.OSCILLATES):
        return _how_it_converges(run)
    if outcome.verdict is Behaviour.UNSETTLED:
        if outcome.rate_limit and run.tuning.rate > outcome.rate_limit:
            return (
                f"The rate is above the limit of {show(outcome.rate_limit)}, so steps near the "
                "best point overshoot by more each time. It cannot settle there."
            )
        if run.optimizer.uses_batches:
            return (
                "Each batch points a slightly different way, so the path jitters instead of "
                "settling. A smaller rate or a larger batch calms it."
            )
    if outcome.verdict is Behaviour.DESCENDING and run.optimizer.uses_batches:
        return (
            "Each batch points a slightly different way, so the path jitters, but on average it "
            "goes downhill. More steps bring it closer; a larger batch calms it."
        )
    if outcome.verdict is Behaviour.CYCLES and run.optimizer.memory(run.tuning):
        return "The rate is exactly at the limit: the swings reach a fixed size and never die down."
    return {
        Behaviour.CYCLES: "The rate is exactly at the limit: each step jumps to the same height on "
        "the other side, so it bounces for ever.",
        Behaviour.LOCAL_MINIMUM: "It settles in a local minimum: every way out is uphill, yet a "
        "deeper valley lies elsewhere. Try another start, or momentum.",
        Behaviour.STUCK: "It stops where the ground is level but not lowest. A zero gradient can "
        "also mean a hilltop or a saddle.",
        Behaviour.DESCENDING: f"After {count(path.length, 'step')} the loss is still falling. "
        "It needs more steps or a larger rate.",
        Behaviour.UNSETTLED: f"After {count(path.length, 'step')} it is still swinging to and fro.",
    }[outcome.verdict]


def _why_it_diverges(run: Run, can_standardize: bool) -> str:
    if not run.optimizer.uses_rate:
        return (
            "Far from the bottom the surface is nearly flat, so Newton's parabola points much too "
            "far away: it diverges. Start closer."
        )
    limit = run.outcome.rate_limit
    mend = f"Lower the rate below {show(limit)}" if limit else "Lower the rate"
    cause = (
        "Each step overshoots by more than the last"
        if run.optimizer.is_linear
        else "The steps are so long that the loss climbs"
    )
    return f"{cause}: it diverges. {mend}{', or standardise' * can_standardize}."


def _how_it_converges(run: Run) -> str:
    surface, needed = run.problem.surface, run.outcome.steps_to_converge
    if surface.optimum is None:
        return "It settles, but many points are equally good: where it ends depends on the start."
    if needed == 1:
        if run.optimizer.uses_rate:
            return "This rate suits the curvature so well that one step reaches the bottom."
        return "Newton's method uses the curvature too, so one step reaches the bottom."
    curvatures = surface.curvatures
    is_slow = needed is None or needed > _CRAWL
    if is_slow and run.optimizer.is_linear and curvatures[0] > 50 * curvatures[-1]:
        # Along a flat floor, momentum lengthens the steps by 1/(1 − β).
        memory = run.optimizer.memory(run.tuning)
        is_flat = run.tuning.rate * curvatures[-1] * _STALL < 1 - memory
        if is_flat if needed is None else needed > _STALL:
            return (
                "The valley's floor is so flat that descent all but stops where it first meets it. "
                "It converges only in theory: where it stalls depends on the start."
            )
        if memory:
            return (
                "The steep walls of the valley limit the rate, but momentum gathers speed along "
                "its nearly flat floor. It converges, in many steps."
            )
        return (
            "The steep walls of the valley limit the rate, and along its nearly flat floor the "
            "steps are tiny. It converges, but at a crawl."
        )
    if run.outcome.verdict is Behaviour.OSCILLATES:
        if run.optimizer.memory(run.tuning):
            return "Momentum carries it past the bottom, but each swing is smaller: it converges."
        return "Each step overshoots, but by less: it converges."
    if is_slow:
        return "Every step goes downhill, but the steps are tiny: it converges, very slowly."
    if run.optimizer.is_linear:
        return (
            "The ground flattens near the bottom, so the steps shrink by themselves: it converges."
        )
    return f"It comes close to the best point in {count(needed or 0, 'step')} and stays there."
