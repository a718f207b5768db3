"""A range to drag over the posterior, above the credible and confidence intervals."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import Digits, Window
from estimgui.panels.bayes.intervals.model import IntervalResult, IntervalSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Handle, Mark, Points, Role, Segments
from estimgui.scene.scene import Headline, Scene, stack
from estimgui.stats.bayesian.distributions import Interval
from estimgui.text.numbers import percent
from estimgui.text.precision import level_name


def draw(settings: IntervalSettings, sample: Sample, result: IntervalResult) -> Scene:
    study, evidence, posterior = result.study, result.study.evidence, result.study.posterior
    low, high = sorted(result.ends)
    central = posterior.central(settings.level)
    rows: list[tuple[str, list[Interval], Role]] = [
        ("Central", [central], "estimate"),
        ("Shortest", result.region, "estimate"),
    ]
    for method, name in evidence.model.confidence_methods.items():
        if interval := evidence.confidence(method, settings.level):
            is_cut = method == "wald" and interval[0] < interval[1]
            is_cut &= not set(interval).isdisjoint(posterior.support)
            rows.append((name + ", cut off" * is_cut, [interval], "data"))
    reach = [*posterior.central(0.998), low, high]
    reach += [end for _, pieces, _ in rows for piece in pieces for end in piece]
    is_wide = evidence.model.is_yes_no and max(reach) - min(reach) > 0.45
    window = Window(evidence, posterior.support if is_wide else (min(reach), max(reach)))

    marks: list[Mark] = [
        window.shade(posterior, (low, high), "guess", "Your range"),
        window.curve(posterior, "estimate", "Posterior", weight="thick"),
        *window.pin(posterior, posterior.mode, "estimate", "MAP", "diamond"),
        *window.pin(posterior, posterior.median, "rival3", "Median", "square"),
        *window.pin(posterior, posterior.mean, "rival2", "Mean", "triangle"),
        Handle("Range from", result.ends[0], None, lambda x, y: _pinned(x, result.ends[1])),
        Handle("Range to", result.ends[1], None, lambda x, y: _pinned(result.ends[0], x)),
    ]
    curve = Chart(
        "posterior",
        "The posterior",
        window.axis(),
        window.density_axis(posterior),
        marks,
        hint="Drag the ends of the range",
    )
    digits, level = Digits.of(study), level_name(settings.level)
    headlines = [
        Headline("In your range", _chance(result.chance), "posterior probability", "guess"),
        Headline("Central", digits.span(central), f"{level} credible", "estimate"),
        Headline("Shortest (HPD)", digits.region(result.region), f"{level} credible", "estimate"),
    ]
    headlines += [
        Headline(f"{name} interval", digits.span(pieces[0]), f"{level} confidence", role)
        for name, pieces, role in rows[2:3]
    ]
    sentence = (
        f"Given this prior and these data, {settings.words.symbol} lies from "
        f"{digits.span((low, high))} with probability {_chance(result.chance)}. A confidence "
        f"interval cannot say that: its {level} is about repeated samples."
    )
    return Scene(
        stack(curve, _ladder(rows, window, level), weights=[1.6, 1]),
        headlines,
        sentence,
        actions=charts.data_actions(settings, evidence),
        sliders=charts.hints(evidence, study.prior)
        | {
            key: charts.theta_hint(evidence, end)
            for key, end in zip(("range_from", "range_to"), result.ends, strict=True)
        },
    )


def _pinned(start: float, end: float) -> dict[str, float]:
    return {"range_from": start, "range_to": end}


def _chance(chance: float) -> str:
    """Never rounded to a certainty."""
    return (
        "over 99.9%" if chance > 0.999 else "under 0.1%" if chance < 0.001 else percent(chance, 1)
    )


def _ladder(rows: list[tuple[str, list[Interval], Role]], window: Window, level: str) -> Chart:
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
    return Chart("intervals", f"{level} intervals", window.axis(), names, as_answer(marks))
