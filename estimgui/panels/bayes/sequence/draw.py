"""The posterior with its forerunners fading behind it, above the story of its mean."""

import numpy as np

from estimgui.model.sample import EDITABLE_ROWS, Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import Digits, Window
from estimgui.panels.bayes.sequence.model import SequenceResult, SequenceSettings
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark, Points, Rule, Segments
from estimgui.scene.ranges import round_step
from estimgui.scene.scene import Action, Headline, Play, Scene, SliderHint, stack
from estimgui.text.numbers import show
from estimgui.text.precision import level_name

_MOST_POINTS = 200


def draw(settings: SequenceSettings, sample: Sample, result: SequenceResult) -> Scene:
    study, evidence = result.study, result.study.evidence
    prior, posterior = study.prior, study.posterior
    window = Window.around(evidence, prior, posterior, *result.earlier[:1])
    older, newer = result.earlier[:-2], result.earlier[-2:]
    marks: list[Mark] = [
        window.bundle(beliefs, label, opacity)
        for beliefs, label, opacity in ((older, "", 0.3), (newer, "Earlier", 0.8))
        if beliefs
    ]
    if not settings.has_table:
        marks.append(Rule(x=settings.truth, role="truth", label="Truth"))
    marks += [
        window.curve(posterior, "estimate", "Posterior now", weight="thick", answer=True),
        window.curve(prior, "prior", "Prior"),
        charts.prior_handle(prior, charts.own_prior(settings)),
    ]
    curves = Chart(
        "posterior",
        "The posterior so far",
        window.axis(),
        window.density_axis(prior, posterior, *result.earlier),
        marks,
    )
    digits = Digits.of(study)
    credible = f"{level_name(settings.level)} credible"
    headlines = [
        Headline("Seen", f"{evidence.n:,}", f"of {len(sample):,}" if settings.has_table else ""),
        Headline("Posterior mean", digits(posterior.mean), f"SD {show(posterior.sd)}", "estimate"),
        Headline("MLE", digits(evidence.mle), "the data alone", "data"),
        Headline(credible, digits.span(posterior.central(settings.level)), "equal tails"),
    ]
    last = len(sample) if settings.has_table else max(100, evidence.n)
    return Scene(
        stack(curves, _trace(settings, result, credible), weights=[1.15, 1]),
        headlines,
        _sentence(result, digits),
        actions=_actions(settings, result, last),
        sliders=charts.hints(evidence, prior)
        | ({"seen": [SliderHint((0, max(1, last)))]} if settings.has_table else {}),
        # The MAP and the highest-density interval are not shown here.
        explains=("no_data", "mode_on_boundary", "no_single_mode"),
    )


def _trace(settings: SequenceSettings, result: SequenceResult, credible: str) -> Chart:
    steps, n = result.steps, len(result.seen)
    low, high = result.trace.central_bounds(settings.level)
    marks: list[Mark] = [Band(steps, high, low, label=credible, answer=True)]
    if not settings.has_table:
        marks.append(Rule(y=settings.truth, role="truth"))
    if 0 < n <= _MOST_POINTS:
        marks.append(Points(np.arange(1, n + 1), result.seen, label="Observations", size=6))
    marks += [
        Curve(steps[1:], result.totals[1:] / steps[1:], role="data", label="MLE", weight="thin"),
        Curve(steps, result.trace.means(), label="Posterior mean", answer=True),
    ]
    if not n:  # a band and a curve of one point would not show
        marks += [Segments(0, low, 0, high), Points(0, result.study.prior.mean, role="estimate")]
    return Chart(
        "history",
        "The story so far",
        Axis("Observations seen", include=[0, round_step(max(10, n))], whole=True),
        Axis(settings.words.symbol, (-0.06, 1.06) if settings.kind.is_yes_no else None),
        marks,
    )


def _actions(settings: SequenceSettings, result: SequenceResult, last: int) -> list[Action | Play]:
    n = len(result.seen)
    has_more = n < last or not settings.has_table
    actions: list[Action | Play] = [
        Action("Add 1", lambda _: {"seen": n + 1}, has_more),
        Action(
            "Add 10", lambda s: {"seen": min(n + 10, last) if s.has_table else n + 10}, has_more
        ),
        Play("seen", 0, last),
        Action("Start over", lambda _: {"seen": 0}, n > 0),
    ]

    def own_toss(label: str, outcome: float) -> Action:
        def apply(_: object) -> dict[str, object]:
            typed = {"x": [*result.seen.tolist(), outcome]}
            return {"source": "typed", "typed": typed, "x": "x", "filter_by": "", "seen": n + 1}

        return Action(label, apply, n < EDITABLE_ROWS)

    if settings.kind.is_yes_no:
        actions += [own_toss("I saw a 1", 1.0), own_toss("I saw a 0", 0.0)]
    return actions


def _sentence(result: SequenceResult, digits: Digits) -> str:
    study = result.study
    if not len(result.seen):
        return "Nothing seen yet: the posterior is the prior. Press “Add 1” and watch it move."
    before = result.earlier[-1] if result.earlier else study.prior
    share = 1 / (study.prior_worth + study.evidence.n)
    return (
        f"The latest observation, {show(result.seen[-1])}, pulled the mean "
        f"{show(100 * share, 2)}% of the way towards itself, from {digits(before.mean)} to "
        f"{digits(study.posterior.mean)}. This posterior is the prior for the next one."
    )
