"""A range to drag over the posterior, above the credible and confidence intervals."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import ParameterAxis, ParameterFormat
from estimgui.panels.bayes.intervals.findings import findings_of
from estimgui.panels.bayes.intervals.model import CredibleIntervalResult, CredibleIntervalSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Handle, Mark, Points, Role, Segments
from estimgui.scene.scene import Scene, headline, stack
from estimgui.stats.bayesian.distributions import Interval, ParameterDistribution
from estimgui.text.numbers import percent
from estimgui.text.precision import level_name


def draw(
    settings: CredibleIntervalSettings, sample: Sample, result: CredibleIntervalResult
) -> Scene:
    update, observed, posterior = result.update, result.update.observed, result.update.posterior
    low, high = sorted(result.ends)
    central = posterior.central(settings.level)
    rows: list[tuple[str, list[Interval], Role]] = [
        ("Central interval", [central], "estimate"),
        ("Shortest", result.region, "estimate"),
    ]
    for method, name in observed.model.confidence_methods.items():
        if interval := observed.confidence(method, settings.level):
            is_cut = method == "wald" and interval[0] < interval[1]
            is_cut &= not set(interval).isdisjoint(posterior.support)
            rows.append((name + ", cut off" * is_cut, [interval], "data"))
    reach = [*posterior.central(0.998 if math.isfinite(posterior.sd) else 0.9), low, high]
    reach += [end for _, pieces, _ in rows for piece in pieces for end in piece]
    is_wide = observed.model.is_yes_no and max(reach) - min(reach) > 0.45
    theta_axis = ParameterAxis(observed, posterior.support if is_wide else (min(reach), max(reach)))
    digits, level = ParameterFormat.of(update), level_name(settings.level)
    lift = 0.05 * theta_axis.peak(posterior)
    marks: list[Mark] = [
        theta_axis.shade(posterior, (low, high), "guess", "Your range"),
        theta_axis.curve(posterior, "estimate", "Posterior", weight="thick"),
        Segments(central[0], lift, central[1], lift, weight="thick", answer=True),
        Points(central, lift, role="estimate", label=f"{level} credible", readout="x", answer=True),
        *(_estimates(theta_axis, posterior) if settings.show_estimates else ()),
        Handle("Range from", result.ends[0], None, lambda x, y: _pinned(x, result.ends[1])),
        Handle("Range to", result.ends[1], None, lambda x, y: _pinned(result.ends[0], x)),
    ]
    curve = Chart(
        "posterior",
        "The posterior",
        theta_axis.axis(),
        theta_axis.density_axis(posterior),
        marks,
        hint="Drag the ends of the range",
    )
    pieces_note = "two separate pieces" if len(result.region) == 2 else f"{level} credible"
    headlines = [
        headline(
            result,
            "range_probability",
            "Probability of your range",
            write=_chance,
            note="posterior probability",
            role="guess",
        ),
        headline(
            result,
            "credible_interval",
            f"{level} credible",
            write=digits.span,
            note="the central interval",
            role="estimate",
        ),
        headline(
            result,
            "hpd_interval",
            "Shortest (HPD)",
            write=digits.span,
            note=pieces_note,
            role="estimate",
        ),
    ]
    if observed.n:
        model = observed.model
        # For counts, a confidence interval only approximates its level.
        note = f"approximate {level}" if model.family.discrete else f"{level} confidence"
        label = f"{model.confidence_methods['score']} interval"
        headlines.append(
            headline(
                result,
                f"{model.score_interval_id}_interval",
                label,
                write=digits.span,
                note=note,
                role="data",
            )
        )
    return Scene(
        stack(curve, _interval_chart(rows, theta_axis, level), weights=[1.6, 1]),
        headlines,
        findings_of(result),
        actions=charts.data_actions(settings, observed),
        sliders=charts.hints(observed, update.prior)
        | {
            key: charts.theta_hint(observed, end)
            for key, end in zip(("range_from", "range_to"), result.ends, strict=True)
        },
        main_numbers=["range_probability", "credible_interval"],
    )


def _estimates(axis: ParameterAxis, posterior: ParameterDistribution) -> list[Mark]:
    mean = posterior.mean if posterior.has_mean else None
    return [
        *axis.pin(posterior, posterior.mode, "estimate", "MAP", "diamond"),
        *axis.pin(posterior, posterior.median, "rival3", "Median", "square"),
        *axis.pin(posterior, mean, "rival2", "Mean", "triangle"),
    ]


def _pinned(start: float, end: float) -> dict[str, float]:
    return {"range_from": start, "range_to": end}


def _chance(chance: float) -> str:
    """Never rounded to a certainty."""
    return (
        "over 99.9%" if chance > 0.999 else "under 0.1%" if chance < 0.001 else percent(chance, 1)
    )


def _interval_chart(
    rows: list[tuple[str, list[Interval], Role]], theta_axis: ParameterAxis, level: str
) -> Chart:
    marks: list[Mark] = []
    for height, (_, pieces, role) in zip(range(len(rows) - 1, -1, -1), rows, strict=True):
        ends = np.reshape(pieces, (-1, 2))
        label = "Credible" if role == "estimate" else "Confidence"
        marks += [
            Segments(
                ends[:, 0], height, ends[:, 1], height, role=role, label=label, weight="thick"
            ),
            Points(ends.ravel(), height, role=role, size=7),
        ]
    names = Axis("", categories=[name for name, _, _ in reversed(rows)])
    return Chart("intervals", f"{level} intervals", theta_axis.axis(), names, as_answer(marks))
