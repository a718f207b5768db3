"""What the last E step or M step did, or how EM ended."""

import numpy as np

from estimgui.panels.groups.em.model import EmResult
from estimgui.scene.finding import Finding

CLEARLY_HIGHER = 0.5


class AtStart(Finding):
    text = (
        "These curves are only a starting guess. Drag them, or press “E step” to share the "
        "values among the components."
    )


class AfterEStep(Finding):
    text = (
        "The E step coloured each value by its probability of coming from each component. "
        "The curves did not move, and the lower bound now equals the log-likelihood."
    )


class AfterMStep(Finding):
    text = (
        "The M step fitted each component to its share of the values. "
        "This raised the log-likelihood by {gain}."
    )
    gain: float


class TinyGain(Finding):
    text = "The last step changed the log-likelihood by less than 0.001."


class Settled(Finding):
    text = "EM has stopped at a log-likelihood of {loglik:5}: another step changes almost nothing."
    loglik: float


class BetterStart(Finding):
    text = "Another start ends {gain} higher, so EM has not found the highest maximum."
    gain: float


class Collapsed(Finding):
    text = (
        "In step {step}, a component collapses onto the value {value:4}. As its SD goes to 0, "
        "the likelihood grows without limit. The chart shows the step before."
    )
    step: int
    value: float


class Emptied(Finding):
    text = (
        "One component gets almost no share of any value, so EM cannot go on. Start it nearer to "
        "the values, or with a larger SD."
    )


class LowestBic(Finding):
    text = "Among the fits found, BIC is lowest with {components:component}."
    components: int


def _progress(result: EmResult) -> list[Finding]:
    run, now = result.run, result.now
    if result.has_failed:
        return [Collapsed(now + 1, run.collapsed_at) if run.end == "collapsed" else Emptied()]
    if result.is_settled:
        gain = result.best_loglik - run.logliks[now]
        return [Settled(run.logliks[now]), *[BetterStart(gain)] * (gain > CLEARLY_HIGHER)]
    if result.last_e_step is None:
        return [AtStart()]
    if result.last_e_step == now:
        return [AfterEStep()]
    gain = run.logliks[now] - run.logliks[now - 1]
    return [AfterMStep(gain) if gain >= 0.001 else TinyGain()]


def findings(result: EmResult) -> list[Finding]:
    if result.bics is None:
        return _progress(result)
    return [LowestBic(int(np.nanargmin(result.bics)) + 1), *_progress(result)]
