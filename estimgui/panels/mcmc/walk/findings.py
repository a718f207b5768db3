"""What happened in the newest step, and why."""

import math

from estimgui.panels.mcmc.walk.model import WalkResult, WalkSettings
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_apart


class HigherDensity(Finding):
    text = (
        "The posterior density is higher at the proposal than at the current value, so the chain "
        "moves to the proposal."
    )


class LowerDensity(Finding):
    text = "The density at the proposal is {ratio:{digits}} times the density at the current value."
    ratio: float
    digits: int


class FarLowerDensity(Finding):
    text = (
        "The density at the proposal is less than a millionth of the density at the current "
        "value, so the chain stays where it is."
    )


class PathFollowed(Finding):
    text = "The path ends at a proposal whose acceptance probability is {chance:{digits}}."
    chance: float
    digits: int


class PathFailed(Finding):
    text = (
        "The path ends at a proposal whose acceptance probability is 0 or almost 0, so the chain "
        "stays where it is. Try a smaller step size."
    )


class Accepted(Finding):
    text = "The random number {uniform:{digits}} is below this, so the chain moves there."
    uniform: float
    digits: int


class Rejected(Finding):
    text = (
        "The random number {uniform:{digits}} is above this, so the chain stays, and the current "
        "value is counted again."
    )
    uniform: float
    digits: int


class DrawnInTurn(Finding):
    text = (
        "Gibbs sampling draws {first} with {second} held fixed, and then draws {second} with the "
        "new {first} held fixed. No draw is rejected."
    )
    first: str
    second: str


class DrawnDirectly(Finding):
    text = "With one parameter, Gibbs sampling draws each value directly from the posterior."


def findings_of(settings: WalkSettings, result: WalkResult) -> list[Finding]:
    if settings.method.step_size is None:
        symbols = [each.symbol for each in settings.model.parameters]
        return [DrawnInTurn(*symbols) if len(symbols) == 2 else DrawnDirectly()]
    chance, uniform = result.chain.acceptance_probability(-1), result.chain.uniforms.item(-1)
    is_hopeless = result.log_ratio < math.log(1e-6) and not result.is_accepted
    digits = digits_apart(chance, uniform, 1)
    decision: Accepted | Rejected = (Accepted if result.is_accepted else Rejected)(
        uniform, digits_apart(chance, uniform)
    )
    if settings.method.uses_gradient:
        return [PathFailed()] if is_hopeless else [PathFollowed(chance, decision.digits), decision]
    if is_hopeless:
        return [FarLowerDensity()]
    return [HigherDensity()] if result.log_ratio > 0 else [LowerDensity(chance, digits), decision]
