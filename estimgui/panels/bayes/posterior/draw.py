"""Prior, likelihood and posterior, above the seesaw that balances at the posterior mean."""

import math

from estimgui.model.sample import Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import Digits, Window
from estimgui.panels.bayes.common.compute import Study
from estimgui.panels.bayes.posterior.model import PosteriorResult, PosteriorSettings
from estimgui.scene.marks import Axis, Chart, Mark, Points, Role, Segments, Text
from estimgui.scene.scene import Headline, Scene, stack
from estimgui.text.numbers import show
from estimgui.text.precision import level_name

_NO_BREAK = "\N{NO-BREAK SPACE}"


def draw(settings: PosteriorSettings, sample: Sample, result: PosteriorResult) -> Scene:
    study, evidence = result.study, result.study.evidence
    prior, posterior, likelihood = study.prior, study.posterior, evidence.likelihood
    whole = Window.around(evidence, prior, posterior, likelihood)
    window = Window.close_to(evidence, posterior) if settings.zoom else whole
    credible = f"{level_name(settings.level)} credible"
    marks = [
        *(window.shade(posterior, piece, "estimate", credible) for piece in result.shaded),
        *window.likelihood(evidence),
        window.curve(posterior, "estimate", "Posterior", weight="thick", answer=True),
        window.curve(prior, "prior", "Prior"),
        *window.pin(posterior, posterior.mode, "estimate", "MAP", "diamond"),
        *(window.pin(likelihood, evidence.mle, "data", "MLE", "circle") if likelihood else []),
        _name(study, window),
        charts.prior_handle(prior, charts.own_prior(settings)),
    ]
    is_spike = posterior.sd < (window.high - window.low) / 300
    curves = Chart(
        "posterior",
        "Prior, likelihood and posterior",
        window.axis(),
        window.density_axis(prior, posterior, likelihood),
        marks,
        hint="Press “Zoom in” to see its shape" if is_spike else "Drag the prior's dot",
    )
    digits = Digits.of(study)
    kind = "highest density" if settings.interval == "hpd" else "equal tails"
    headlines = [
        Headline(
            "Posterior mean",
            digits(posterior.mean),
            f"median {digits(posterior.median)}",
            "estimate",
        ),
        Headline("MAP", digits(posterior.mode), "the posterior's peak", "estimate"),
        Headline("MLE", digits(evidence.mle), "the likelihood's peak", "data"),
        Headline(credible, digits.region(result.shaded), kind),
    ]
    return Scene(
        stack(curves, _seesaw(study, whole), weights=[2.6, 1]),
        headlines,
        _sentence(study, digits),
        actions=[*charts.data_actions(settings, evidence), charts.zoom_action(settings.zoom)],
        sliders=charts.hints(evidence, prior),
        explains=("no_data",),
    )


def _name(study: Study, window: Window) -> Text:
    posterior = study.posterior
    at = posterior.mean if posterior.mode is None else posterior.mode
    top = window.peak(posterior)
    name = f"{charts.named(study.prior)} → {charts.named(posterior)}"
    return Text(min(max(at, window.low), window.high), top, name, role="estimate", answer=True)


def _seesaw(study: Study, window: Window) -> Chart:
    weight, mle = study.prior_weight, study.evidence.mle

    def load(at: float, share: float, role: Role, label: str) -> Points:
        return Points(at, 0, role=role, label=label, size=4 + 20 * math.sqrt(share))

    marks: list[Mark] = [load(study.prior.mean, weight, "prior", "Prior mean")]
    if mle is not None:
        beam = Segments(study.prior.mean, 0, mle, 0, role="muted", weight="thick")
        marks = [beam, *marks, load(mle, 1 - weight, "data", "MLE")]
    pivot = study.posterior.mean
    marks.append(
        Points(
            pivot,
            -0.45,
            answer=True,
            role="estimate",
            label="Posterior mean",
            shape="triangle",
            size=14,
        )
    )
    return Chart(
        "weights", "A weighted average", window.axis(), Axis("", (-1, 1), categories=[]), marks
    )


def _sentence(study: Study, digits: Digits) -> str:
    evidence, prior, weight = study.evidence, study.prior, study.prior_weight
    worth = f"{show(study.prior_worth)} {evidence.words.unit}{'s' * (study.prior_worth != 1)}"
    if evidence.mle is None or evidence.likelihood is None:
        return f"No data yet, so the posterior is the prior. It counts for as much as {worth}."
    if abs(evidence.mle - prior.mean) > 3 * math.hypot(prior.sd, evidence.likelihood.sd):
        verdict = "Prior and data clash, so doubt one of them"
    else:
        verdict = "The prior leads" if weight > 0.55 else "The data lead"
        verdict = "They weigh about the same" if 0.45 <= weight <= 0.55 else verdict
    average = f"{show(weight)} × {digits(prior.mean)} + {show(1 - weight)} × {digits(evidence.mle)}"
    mean = f"posterior mean is {average.replace(' ', _NO_BREAK)}."
    if prior.is_flat:
        return (
            "With a flat prior the posterior lies right on the scaled likelihood, so the MAP is "
            f"the MLE. The {mean}"
        )
    return f"The prior counts for {worth}, the data for {evidence.n:,}. {verdict}: the {mean}"
