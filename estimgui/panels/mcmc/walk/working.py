"""The newest step, worked out in typeset lines."""

import math

from estimgui.formulas.latex import latex
from estimgui.formulas.tree import Name, Number
from estimgui.formulas.vocabulary import spelled
from estimgui.panels.mcmc.common.charts import digits_of
from estimgui.panels.mcmc.common.compute import is_possible
from estimgui.panels.mcmc.walk.model import WalkResult, WalkSettings
from estimgui.scene.equations import Equation, Equations, equations
from estimgui.stats.arrays import Floats
from estimgui.text.precision import digits_apart

_LARGEST_LOG = 300


def _number(value: float, digits: int = 3) -> str:
    return "-" * (value < 0) + latex(Number(float(f"{abs(value):.{digits}g}")))


def _exp_of(log: float) -> str:
    """A number in an exponent would be typeset again on every frame."""
    return rf"\exp({_number(log)})"


def _exponential(log: float, digits: int = 3) -> str:
    if log == -math.inf:
        return "0"
    return _number(math.exp(log), digits) if abs(log) < _LARGEST_LOG else _exp_of(log)


def _values(result: WalkResult, theta: Floats) -> list[str]:
    return [_number(v, digits_of(result.posterior, i)) for i, v in enumerate(theta.tolist())]


def _point(result: WalkResult, theta: Floats) -> str:
    inside = r",\ ".join(_values(result, theta))
    return f"({inside})" if len(theta) > 1 else inside


def _conditional_lines(result: WalkResult) -> list[Equation]:
    names = [latex(Name(spelled(each.symbol))) for each in result.posterior.family.parameters]
    old, new = (_values(result, each) for each in result.chain.points[-2:])
    held = [f", {names[1]} = {old[1]}", f", {names[0]} = {new[0]}"] if len(names) > 1 else [""]
    return [
        Equation(label, rf"p({name} \mid x{given})", rf"\to {name} = {value}")
        for label, name, given, value in zip(("Draw", "Then draw"), names, held, new, strict=False)
    ]


def _ratio_line(settings: WalkSettings, result: WalkResult, ratio: str) -> Equation:
    posterior, log_ratio = result.posterior, result.log_ratio
    current, proposal = result.chain.points[-2].tolist(), result.chain.proposals[-1].tolist()
    if settings.method.uses_gradient:
        worked = f"= {_exp_of(log_ratio)}" if math.isfinite(log_ratio) else ""
        return Equation("Ratio", rf"r = \exp(H - H^*) {worked}", f"= {ratio}")
    worked = ""
    if is_possible(posterior, proposal):
        prior = posterior.log_prior(proposal) - posterior.log_prior(current)
        worked = rf"= {_exponential(log_ratio - prior)} \times {_exponential(prior)}"
    formula = r"r = \frac{L(\theta^*)}{L(\theta)} \times \frac{p(\theta^*)}{p(\theta)}"
    return Equation("Ratio", f"{formula} {worked}", f"= {ratio}")


def _proposal_lines(settings: WalkSettings, result: WalkResult) -> list[Equation]:
    chain, uniform = result.chain, result.chain.uniforms.item(-1)
    digits = digits_apart(chain.acceptance_probability(-1), uniform, 1)
    current, proposal = _point(result, chain.points[-2]), _point(result, chain.proposals[-1])
    verdict = r"< r \quad \text{Accept}" if result.is_accepted else r"> r \quad \text{Reject}"
    return [
        Equation("Proposal", rf"\theta = {current} \quad \to \quad \theta^* = {proposal}"),
        _ratio_line(settings, result, _exponential(result.log_ratio, digits)),
        Equation("Random number", f"u = {_number(uniform, digits)}", verdict),
    ]


def working(settings: WalkSettings, result: WalkResult) -> Equations:
    proposes = settings.method.step_size is not None
    lines = _proposal_lines(settings, result) if proposes else _conditional_lines(result)
    return equations("working", f"Step {settings.step:,}", lines)
