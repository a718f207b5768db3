"""The posterior in front of the earlier ones, above the history of its mean."""

import math

import numpy as np

from estimgui.model.sample import EDITABLE_ROWS, Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import ParameterAxis, ParameterFormat
from estimgui.panels.bayes.sequence.findings import findings_of
from estimgui.panels.bayes.sequence.model import SequenceResult, SequenceSettings
from estimgui.scene.common.coin import toss_actions
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark, Points, Rule, Segments
from estimgui.scene.ranges import round_step
from estimgui.scene.scene import Action, Play, Scene, SliderHint, headline, stack
from estimgui.text.numbers import show
from estimgui.text.precision import level_name

_MOST_POINTS = 200


def draw(settings: SequenceSettings, sample: Sample, result: SequenceResult) -> Scene:
    update, observed = result.update, result.update.observed
    prior, posterior = update.prior, update.posterior
    theta_axis = ParameterAxis.around(
        observed, prior, posterior, *[each for each in result.earlier if math.isfinite(each.sd)][:1]
    )
    older, newer = result.earlier[:-2], result.earlier[-2:]
    marks: list[Mark] = [
        theta_axis.bundle(distributions, label, opacity)
        for distributions, label, opacity in ((older, "", 0.3), (newer, "Earlier", 0.8))
        if distributions
    ]
    if not settings.has_table:
        marks.append(Rule(x=settings.truth, role="truth", label="True value"))
    marks += [
        theta_axis.curve(posterior, "estimate", "Posterior now", weight="thick", answer=True),
        *theta_axis.prior(update, settings),
    ]
    curves = Chart(
        "posterior",
        "The posterior so far",
        theta_axis.axis(),
        theta_axis.density_axis(prior, posterior, *result.earlier),
        marks,
        hint="Drag the prior's dot" * update.has_proper_prior,
    )
    digits = ParameterFormat.of(update)
    credible = f"{level_name(settings.level)} credible"
    headlines = [
        *charts.estimate_headlines(result, digits, f"SD {show(posterior.sd)}"),
        charts.credible_headline(result, digits, credible),
        headline(result, "n", "Observations", note=f"of {len(sample):,}" * settings.has_table),
    ]
    last = len(sample) if settings.has_table else max(100, observed.n)
    return Scene(
        stack(curves, _trace(settings, result, credible), weights=[1.15, 1]),
        headlines,
        findings_of(result),
        actions=_actions(settings, result, last),
        sliders=charts.hints(observed, prior)
        | ({"seen": [SliderHint((0, max(1, last)))]} if settings.has_table else {}),
        # The MAP and the highest-density interval are not shown here.
        explains=("no_data", "mode_on_boundary", "no_single_mode"),
    )


def _trace(settings: SequenceSettings, result: SequenceResult, credible: str) -> Chart:
    steps, n = result.steps, len(result.seen)
    centre = "Posterior median" if settings.kind.estimates_sigma else "Posterior mean"
    is_coin = settings.kind.is_yes_no and not settings.has_table
    low, high = result.trace.central_bounds(settings.level)
    # With σ unknown, the first intervals are so wide that they would hide the later ones.
    marks: list[Mark] = [
        Band(steps, high, low, label=credible, answer=True, fit=not settings.kind.estimates_sigma)
    ]
    if not settings.has_table:
        marks.append(Rule(y=settings.truth, role="truth"))
    if 0 < n <= _MOST_POINTS:
        marks.append(Points(np.arange(1, n + 1), result.seen, label="Observations", size=6))
    marks += [
        Curve(
            steps[steps > 0],
            result.totals[steps > 0] / steps[steps > 0],
            role="data",
            label="MLE",
            weight="thin",
        ),
        Curve(steps, result.trace.means(), label=centre, answer=True),
    ]
    if len(steps) == 1:  # a band and a curve of one point would not show
        marks += [
            Segments(n, low, n, high),
            Points(n, result.update.posterior.mean, role="estimate"),
        ]
    return Chart(
        "history",
        "After each observation",
        Axis("Observations seen", include=[0, round_step(max(10, n))], whole=True),
        Axis(
            "p (heads is 1)" if is_coin else settings.wording.symbol,
            (-0.06, 1.06) if settings.kind.is_yes_no else None,
            include=[low[-1], high[-1]],
        ),
        marks,
    )


def _actions(settings: SequenceSettings, result: SequenceResult, last: int) -> list[Action | Play]:
    n, first = len(result.seen), int(result.steps[0])
    has_more = n < last or not settings.has_table
    actions: list[Action | Play] = [
        Action("Start again", lambda _: {"seen": first}, n > first),
        Action("Add 1", lambda _: {"seen": n + 1}, has_more),
        Action(
            "Add 10", lambda s: {"seen": min(n + 10, last) if s.has_table else n + 10}, has_more
        ),
        Play("seen", first, last),
    ]

    def toss(outcome: int) -> dict[str, object]:
        typed = {"x": [*result.seen.tolist(), outcome]}
        return {"source": "typed", "typed": typed, "x": "x", "filter_by": "", "seen": n + 1}

    if settings.kind.is_yes_no and settings.source in ("simulated", "typed"):
        actions += toss_actions(toss, n < EDITABLE_ROWS)
    return actions
