"""Mean squared error against the sample size, on log axes."""

import math
from collections.abc import Sequence

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.estimators.growth.findings import findings_of, is_exact
from estimgui.panels.estimators.growth.model import GrowthResult, GrowthSettings
from estimgui.scene.marks import (
    SERIES,
    Axis,
    Chart,
    Curve,
    Handle,
    Mark,
    Points,
    Rule,
    Segments,
    Text,
)
from estimgui.scene.scene import Scene, headline
from estimgui.text.numbers import show


def _size(x: float, y: float) -> Changes:
    return {"n": x}


def _chart(settings: GrowthSettings, result: GrowthResult) -> Chart:
    sizes = np.array(result.sizes)
    marks: list[Mark] = []
    for (key, performance), role in zip(result.at_n.items(), SERIES, strict=False):
        exact = np.array([found[key].exact.mse for found in result.by_size], float)
        simulated = np.array([found[key].simulated.score.mse for found in result.by_size], float)
        # An infinite MSE's simulation can land anywhere, so it is shown only if none is finite.
        finite = ~np.isinf(exact) if not np.isinf(exact).all() else np.isinf(exact)
        if np.isfinite(exact).any():
            marks.append(Curve(sizes, exact, role=role, label=performance.label, answer=True))
        else:
            line = Curve(
                sizes[finite], simulated[finite], role=role, label=performance.label, weight="thin"
            )
            marks.append(line)
        reach = 2 * np.array([found[key].simulated.mse_error for found in result.by_size])
        reach[np.isinf(exact)] = np.nan
        # A whisker that would reach 0 runs off the foot of the log axis.
        low, high = np.maximum(simulated - reach, 1e-9 * simulated), simulated + reach
        marks += [
            Segments(sizes, low, sizes, high, role=role, line="solid", weight="thin", fit=False),
            Points(sizes[finite], simulated[finite], role=role),
        ]
    if unit_bound := result.target.unit_bound:
        ends = sizes[[0, -1]]
        label = "Cramér–Rao bound"
        marks.append(Curve(ends, unit_bound / ends, role="theory", label=label, answer=True))
    # The chart is of the MSE and the headlines of its root, so one estimator shows both.
    first = next(iter(result.at_n))
    for size, performance in (
        (settings.n, result.at_n[first]),
        (4 * settings.n, result.at_4n[first]),
    ):
        if 0 < (mse := performance.mse) < math.inf:
            text = f"√{show(mse, 2)} = {show(math.sqrt(mse), 2)}"
            marks.append(Text(size, mse, text, "left", role=SERIES[0], answer=True))
    marks += [
        Rule(x=4 * settings.n, role="guess", line="dash", weight="thin", label="4n"),
        Handle("Sample size", settings.n, None, _size, "x"),
    ]
    return Chart(
        "errors",
        "Exact MSE (thick lines) and simulated MSE (dots, ± 2 SE)",
        Axis("Sample size n", (1.8, 1.1 * sizes[-1]), log=True),
        Axis("Mean squared error", log=True),
        marks,
        hint="Drag n",
        click=_size,
        slide=True,
    )


def _change(values: Sequence[float]) -> str:
    return " → ".join(show(value, 2) for value in values)


def draw(settings: GrowthSettings, sample: Sample, result: GrowthResult) -> Scene:
    note = "four times the data"
    headlines = [
        headline(result, "compared_sizes", "Sample size", write=_change, note=note, role="guess")
    ]
    for (key, performance), role in zip(result.at_n.items(), SERIES, strict=False):
        note = "exact RMSE" if is_exact(performance, result.at_4n[key]) else "simulated RMSE"
        quantity = f"{key}.compared_rmse"
        headlines.append(
            headline(
                result, quantity, f"RMSE: {performance.label}", write=_change, note=note, role=role
            )
        )
    label = "Bound on the SE"
    if result.target.unit_bound:
        bound = headline(
            result, "compared_bound_sd", label, write=_change, note="if unbiased", role="theory"
        )
    else:
        bound = headline(result, "cramer_rao", label, note="does not apply", role="theory")
    return Scene(
        _chart(settings, result),
        [*headlines, bound],
        findings_of(result),
        explains=("infinite_variance",),
    )
