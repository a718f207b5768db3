"""Each group's mean and where pooling moves it, or each group's risk."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.groups.pooling.findings import findings
from estimgui.panels.groups.pooling.model import RISK_SAMPLES, PoolingResult, PoolingSettings
from estimgui.scene.marks import (
    Axis,
    Band,
    Bars,
    Bundle,
    Chart,
    Handle,
    Mark,
    Points,
    Role,
    Rule,
    Segments,
)
from estimgui.scene.scene import Action, Grid, Headline, Scene, SliderHint, headline, row, stack
from estimgui.stats.arrays import Bools, Floats
from estimgui.text.numbers import percent, show
from estimgui.text.precision import plus_minus

MOST_DOTS = 500
MOST_SIZES_NAMED = 8


def draw(settings: PoolingSettings, sample: Sample, result: PoolingResult) -> Scene:
    estimates = _estimates(sample, result)
    first, second = (
        (estimates, _three_ways(sample, result))
        if result.risks is None or result.simulated_risks is None
        else (_risks(result.names, result.risks, result.simulated_risks), estimates)
    )
    decade = 10.0 ** round(math.log10(result.sigma))
    span = decade / 100, decade * 10
    return Scene(
        stack(row(first, second, weights=(3, 2)), _table(result), weights=(7, 3)),
        _headlines(settings, result),
        findings(result),
        actions=[
            Action("Estimate τ from the data", lambda s: {"tau": None}, settings.tau is not None)
        ]
        * (result.risks is None),
        sliders={
            "tau": [SliderHint(span, result.tau, (result.estimated_tau, "estimate"))],
            "sigma": [SliderHint(span, result.sigma)],
        },
    )


def _estimates(sample: Sample, result: PoolingResult) -> Chart:
    x, places = sample["x"], np.arange(len(result.names))
    centre, tau, estimates = result.pooled.centre, result.tau, result.pooled.estimates
    marked = np.append(result.means, [] if result.truths is None else result.truths)
    margin = 0.25 * np.ptp(marked) + 0.5 * result.sigma
    low, high = min(x.min(), marked.min() - margin), max(x.max(), marked.max() + margin)
    low, high = low - 0.03 * (high - low), high + 0.03 * (high - low)
    shown = np.linspace(0, len(x) - 1, min(len(x), MOST_DOTS)).astype(np.intp)
    ends = -0.5, len(places) - 0.5
    marks: list[Mark] = [
        Band(
            ends,
            centre + tau,
            centre - tau,
            role="prior",
            label="Centre ± τ",
            opacity=0.1,
            fit=False,
        ),
        Rule(y=centre, role="prior", weight="thin"),
        Points(
            result.member[shown] - 0.25,
            x[shown],
            role="muted",
            size=5,
            readout="y",
            label="Data" if len(x) <= MOST_DOTS else "Some of the data",
            move=(lambda i, _, y: sample.moved(i, x=y)) if sample.is_editable else None,
        ),
        Segments(places, result.means, places, estimates, answer=True, readout="y"),
        Points(places, result.means, size=11, hollow=True, label="Plain mean", readout="y"),
        Points(
            places, estimates, role="estimate", size=11, label="Pooled", answer=True, readout="y"
        ),
    ]
    if result.truths is not None:
        marks.append(
            Points(
                places + 0.2,
                result.truths,
                role="truth",
                shape="diamond",
                label="Truth",
                readout="y",
            )
        )
    across = Axis("Group", ends, categories=result.names)
    if len(places) <= MOST_SIZES_NAMED:
        pairs = zip(result.names, result.sizes, strict=True)
        across = Axis("Group (size)", ends, categories=[f"{name} ({n:,})" for name, n in pairs])
    knob = min(centre + tau, high - 0.03 * (high - low))
    marks.append(Handle("τ", ends[1] - 0.12, knob, lambda _, y: {"tau": max(0, y - centre)}, "y"))
    return Chart(
        "groups",
        "Each group's estimate",
        across,
        Axis(sample.name("x"), include=(low, high)),
        marks,
        hint="Drag the edge of the band",
    )


def _three_ways(sample: Sample, result: PoolingResult) -> Chart:
    complete = np.full(len(result.names), result.complete)
    paths = np.column_stack([result.means, result.pooled.estimates, complete])
    marks = [
        Bundle(np.arange(3), paths, opacity=0.7, answer=True, readout="y"),
        Points(0, result.means, hollow=True, readout="y"),
        Points(1, result.pooled.estimates, role="estimate", answer=True, readout="y"),
        Points(2, result.complete, role="prior", readout="y"),
    ]
    across = Axis("Pooling", (-0.3, 2.4), categories=["None", "Partial", "Complete"])
    return Chart("three_ways", "Three kinds of pooling", across, Axis(sample.name("x")), marks)


def _risks(names: list[str], risks: Floats, simulated: Floats) -> Chart:
    places = np.arange(len(names))
    kinds: dict[Role, tuple[Bools, str]] = {
        "estimate": (risks <= 1, "Lower risk"),
        "error": (risks > 1, "Higher risk"),
    }
    marks: list[Mark] = [
        Bars(places[at] - 0.35, places[at] + 0.35, risks[at], role=role, label=label, answer=True)
        for role, (at, label) in kinds.items()
        if at.any()
    ]
    marks += [
        Points(places, simulated, label=f"From {RISK_SAMPLES:,} samples", answer=True, readout="y"),
        Rule(y=1, role="theory", label="Plain mean"),
    ]
    return Chart(
        "risks",
        "James–Stein's risk in each group: exact (bars) and simulated (dots)",
        Axis("Group", (-0.5, len(names) - 0.5), categories=names),
        Axis("MSE ÷ MSE of the plain mean", include=(0, 1.2)),
        marks,
    )


def _table(result: PoolingResult) -> Grid:
    columns = {
        "Group": result.names,
        "Size": [f"{size:,}" for size in result.sizes],
        "Plain mean": [show(mean, 4) for mean in result.means],
        "Share kept": [percent(share) for share in result.pooled.kept],
        "Pooled": [show(estimate, 4) for estimate in result.pooled.estimates],
    }
    if result.risks is not None:
        columns["Risk of James–Stein"] = [show(risk) for risk in result.risks]
    rows = list(zip(*columns.values(), strict=True))
    return Grid("table", "The groups", list(columns), rows, answers=range(3, len(columns)))


def _headlines(settings: PoolingSettings, result: PoolingResult) -> list[Headline]:
    if result.risks is not None:
        return [
            headline(result, "total_risk", "James–Stein's risk", note="total", role="estimate"),
            headline(result, "plain_risk", "Plain means' risk", note="total", role="theory"),
            headline(result, "losers", "Groups that lose", role="error"),
            headline(
                result,
                "simulated_total_risk",
                "Simulated risk",
                note=plus_minus(result.risk_error),
                role="data",
            ),
        ]
    tau, sigma = (
        headline(result, key, label, note="estimated" if given is None else "your choice")
        for key, label, given in (
            ("tau", "SD between groups τ", settings.tau),
            ("sigma", "SD within groups σ", settings.sigma),
        )
    )
    if not result.errors:
        return [headline(result, "centre", "Centre", role="prior"), tau, sigma]
    return [
        headline(result, "rmse_none", "RMSE, no pooling", role="data"),
        headline(result, "rmse_partial", "RMSE, partial", role="estimate"),
        headline(result, "rmse_complete", "RMSE, complete", role="prior"),
        tau,
        sigma,
    ]
