"""Prior, likelihood and posterior, above the posterior mean as a weighted average."""

import math

from estimgui.model.sample import EDITABLE_ROWS, Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import ParameterAxis, ParameterFormat
from estimgui.panels.bayes.common.compute import BayesianUpdate
from estimgui.panels.bayes.common.settings import MOST_TRIALS
from estimgui.panels.bayes.posterior.findings import findings_of
from estimgui.panels.bayes.posterior.model import PosteriorResult, PosteriorSettings
from estimgui.scene.common.coin import as_tosses, holds_tosses, toss_actions
from estimgui.scene.marks import Axis, Chart, Mark, Points, Role, Segments, Text
from estimgui.scene.scene import Action, Scene, headline, stack
from estimgui.text.numbers import show
from estimgui.text.precision import level_name


def draw(settings: PosteriorSettings, sample: Sample, result: PosteriorResult) -> Scene:
    update, observed = result.update, result.update.observed
    prior, posterior, likelihood = update.prior, update.posterior, observed.likelihood
    whole = ParameterAxis.around(observed, prior, posterior, likelihood)
    theta_axis = ParameterAxis.close_to(observed, posterior) if settings.zoom else whole
    credible = f"{level_name(settings.level)} credible"
    marks = [
        *(theta_axis.shade(posterior, piece, "estimate", credible) for piece in result.shaded),
        *theta_axis.likelihood(observed),
        theta_axis.curve(posterior, "estimate", "Posterior", weight="thick", answer=True),
        *theta_axis.pin(posterior, posterior.mode, "estimate", "MAP", "diamond"),
        *(theta_axis.pin(likelihood, observed.mle, "data", "MLE", "circle") if likelihood else []),
        _name(update, theta_axis),
        *theta_axis.prior(update, settings),
    ]
    is_spike = posterior.scale < (theta_axis.high - theta_axis.low) / 300
    curves = Chart(
        "posterior",
        "Prior, likelihood and posterior",
        theta_axis.axis(),
        theta_axis.density_axis(prior, posterior, likelihood),
        marks,
        hint="Press “Zoom in” to see its shape"
        if is_spike
        else "Drag the prior's dot" * update.has_proper_prior,
    )
    digits = ParameterFormat.of(update)
    mean, mle = charts.estimate_headlines(result, digits, f"median {digits(posterior.median)}")
    interval = charts.credible_headline(result, digits, credible)
    if settings.interval == "hpd":
        note = "two separate pieces" if len(result.shaded) == 2 else "highest density"
        interval = headline(result, "hpd_interval", credible, write=digits.span, note=note)
    headlines = [mean, interval, mle, charts.map_headline(result, digits)]
    if update.conflict_p is not None:
        headlines.append(headline(result, "conflict_p", "Conflict p-value", write=_p_value))
    elif observed.model.estimates_sigma:
        write = ParameterFormat(0, 0).span
        headlines.append(
            headline(result, "sigma_interval", "Interval for σ", write=write, note=credible)
        )
    return Scene(
        stack(curves, _weighted_average(update, whole), weights=[2.6, 1])
        if update.has_proper_prior
        else curves,
        headlines,
        findings_of(update),
        actions=[
            *_coin_actions(settings, sample),
            *charts.data_actions(settings, observed),
            charts.zoom_action(settings.zoom),
        ],
        sliders=charts.hints(observed, prior),
        explains=("no_data",),
    )


def _coin_actions(settings: PosteriorSettings, sample: Sample) -> list[Action]:
    if not settings.kind.is_yes_no or (settings.has_table and not holds_tosses(settings, sample)):
        return []
    if settings.has_table:
        return toss_actions(
            lambda outcome: as_tosses([*sample["x"].tolist(), outcome]), len(sample) < EDITABLE_ROWS
        )
    n, heads = settings.trials, settings.successes
    return toss_actions(
        lambda outcome: {"trials": n + 1, "successes": heads + outcome}, n < MOST_TRIALS
    )


def _p_value(value: float) -> str:
    return show(value, 2) if value >= 1e-12 else "below 10⁻¹²"


def _name(update: BayesianUpdate, theta_axis: ParameterAxis) -> Text:
    posterior = update.posterior
    at = posterior.mean if posterior.mode is None else posterior.mode
    top = theta_axis.peak(posterior)
    name = " → ".join(map(charts.named, [*update.proper_priors, posterior]))
    return Text(
        min(max(at, theta_axis.low), theta_axis.high), top, name, role="estimate", answer=True
    )


def _weighted_average(update: BayesianUpdate, theta_axis: ParameterAxis) -> Chart:
    weight, mle = update.prior_weight, update.observed.mle

    def weighted(at: float, share: float, role: Role, label: str) -> Points:
        return Points(at, 0, role=role, label=label, size=4 + 20 * math.sqrt(share))

    marks: list[Mark] = [weighted(update.prior.mean, weight, "prior", "Prior mean")]
    if mle is not None:
        line = Segments(update.prior.mean, 0, mle, 0, role="muted", weight="thick")
        marks = [line, *marks, weighted(mle, 1 - weight, "data", "MLE")]
    mean = update.posterior.mean
    marks.append(
        Points(
            mean,
            -0.45,
            answer=True,
            role="estimate",
            label="Posterior mean",
            shape="triangle",
            size=14,
        )
    )
    return Chart(
        "weights", "A weighted average", theta_axis.axis(), Axis("", (-1, 1), categories=[]), marks
    )
