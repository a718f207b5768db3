"""The typed prior, the likelihood and their posterior on one axis."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.panels.bayes.typed.findings import findings
from estimgui.panels.bayes.typed.model import TypedPriorResult
from estimgui.panels.bayes.typed.settings import TypedPriorSettings
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark, Rule
from estimgui.scene.scene import Scene, headline
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.bayesian.adaptive_grid import GridDensity
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for, level_name, without_residue
from estimgui.text.sentences import fill

_SHARES = ndtr(np.linspace(-3.6, 3.6, 45))


def _frame(settings: TypedPriorSettings, result: TypedPriorResult) -> Span:
    """The posterior, with as much of the prior and the MLE as leaves it wide enough to see."""
    limits, posterior = result.prior.limits, result.posterior
    if posterior is None:
        low, high = settings.model.parameters[0].usual
        return (limits.low, limits.high) if math.isfinite(limits.high - limits.low) else (low, high)
    (low, high), (first, third) = posterior.table.central(0.998), posterior.table.central(0.5)
    low, high = max(low, first - 8 * (third - first)), min(high, third + 8 * (third - first))
    width = high - low
    if limits.high - limits.low < 30 * width:
        return limits.low, limits.high
    others = [*(result.prior.table.central(0.6) if result.prior.is_resolved else ())]
    others += [] if result.mle is None else [result.mle]
    ends = [low, high, *(each for each in others if low - 6 * width < each < high + 6 * width)]
    margin = 0.1 * (max(ends) - min(ends))
    return max(limits.low, min(ends) - margin), min(limits.high, max(ends) + margin)


def _scaled(logs: Floats, height: float, among: slice = slice(None)) -> Floats:
    """To reach `height` at its highest point `among` these."""
    finite = logs[among][np.isfinite(logs[among])]
    return height * np.exp(logs - finite.max()) if len(finite) else np.zeros(len(logs))


@np.errstate(all="ignore")
def _chart(settings: TypedPriorSettings, sample: Sample, result: TypedPriorResult) -> Chart:
    prior, posterior, (low, high) = result.prior, result.posterior, _frame(settings, result)
    hair = 1e-3 * (high - low)
    x = np.linspace(low + hair, high - hair, 91)
    marks: list[Mark] = []
    if result.mle is not None and low + hair < result.mle < high - hair:
        x = np.union1d(x, result.mle + hair * np.array([-1e-3, 0, 1e-3]))  # It may jump there.
    top = 1.0
    if posterior:
        interval = posterior.table.central(settings.level)
        x = np.union1d(x, np.append(posterior.table.quantiles(_SHARES), interval).clip(low, high))
        y = np.exp(posterior.log_density(x) - posterior.log_area)
        inside = (interval[0] <= x) & (x <= interval[1])
        # A density that is infinite at an end leaves through the top of the chart.
        top = float(y[(low + 10 * hair < x) & (x < high - 10 * hair) & np.isfinite(y)].max())
        label = f"{level_name(settings.level)} credible"
        marks.append(Band(x[inside], y[inside], label=label, fit=False, answer=True))
    if prior.is_resolved:
        before, name = np.exp(prior.log_density(x) - prior.log_area), "Prior"
    else:
        before, name = _scaled(prior.log_density(x), top, slice(3, -3)), "Prior (scaled)"
    likelihood = _scaled(result.log_likelihood(x), 0.8 * top)
    marks.append(Curve(x, before, role="prior", label=name, fit=False))
    marks.append(Curve(x, likelihood, role="data", label="Likelihood (scaled)", fit=False))
    if posterior:
        marks.append(Curve(x, y, label="Posterior", weight="thick", fit=False, answer=True))
    if settings.source == "simulated":
        marks.append(Rule(x=settings.truth[0], role="truth", label="Truth", fit=False))
    top = max(top, min(2 * top, float(np.nanmax(before[2:-2]))))
    return Chart(
        "posterior",
        fill("The posterior after {n:observation}", {"n": len(sample)}),
        Axis(parameter_name(settings.model.parameters[0]), (low, high)),
        Axis("Density", include=[0, 1.06 * top]),
        marks,
    )


def _writer(density: GridDensity | None, digits: int) -> Callable[[float | None], str]:
    """The grid finds the centre of a symmetric density to about five digits of its spread."""
    low, high = density.table.central(0.5) if density and density.is_proper else (0, 0)
    spread = high - low if low < 0 < high else 0
    return lambda value: show(value and without_residue(value, spread, 1e-5), digits)


def draw(settings: TypedPriorSettings, sample: Sample, result: TypedPriorResult) -> Scene:
    low, high = result.posterior.table.central(0.95) if result.posterior else (0, 1)
    write = _writer(result.posterior, digits_for(max(abs(low), abs(high)), high - low))
    return Scene(
        _chart(settings, sample, result),
        [
            headline(result, "posterior_mean", "Posterior mean", write=write, role="estimate"),
            headline(
                result,
                "credible_interval",
                f"{level_name(settings.level)} credible",
                write=lambda ends: " to ".join(map(write, ends)) if ends else show(None),
            ),
            headline(result, "mle", "MLE", write=write, role="data"),
            headline(result, "posterior_mode", "MAP", write=write),
            headline(
                result, "prior_mean", "Prior mean", write=_writer(result.prior, 3), role="prior"
            ),
        ],
        findings(result),
        explains=("improper_posterior", "improper_prior"),
    )
