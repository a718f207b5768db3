"""Mean squared error against the sample size, on log axes."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.estimators.common.compute import Outcome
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
from estimgui.scene.scene import Headline, Scene
from estimgui.text.numbers import percent, show


def _size(x: float, y: float) -> Changes:
    return {"n": x}


def _chart(settings: GrowthSettings, result: GrowthResult) -> Chart:
    sizes = np.array(result.sizes)
    marks: list[Mark] = []
    for (key, outcome), role in zip(result.at_n.items(), SERIES, strict=False):
        exact = np.array([found[key].exact.mse for found in result.ladder], float)
        simulated = np.array([found[key].simulated.score.mse for found in result.ladder], float)
        # An infinite MSE's simulation can land anywhere, so it is shown only if none is finite.
        tame = ~np.isinf(exact) if not np.isinf(exact).all() else np.isinf(exact)
        if np.isfinite(exact).any():
            marks.append(Curve(sizes, exact, role=role, label=outcome.label, answer=True))
        else:
            line = Curve(
                sizes[tame], simulated[tame], role=role, label=outcome.label, weight="thin"
            )
            marks.append(line)
        reach = 2 * np.array([found[key].simulated.mse_error for found in result.ladder])
        reach[np.isinf(exact)] = np.nan
        # A whisker that would reach 0 runs off the foot of the log axis.
        low, high = np.maximum(simulated - reach, 1e-9 * simulated), simulated + reach
        marks += [
            Segments(sizes, low, sizes, high, role=role, line="solid", weight="thin", fit=False),
            Points(sizes[tame], simulated[tame], role=role),
        ]
    if unit_bound := result.target.unit_bound:
        ends = sizes[[0, -1]]
        label = "Cramér–Rao bound"
        marks.append(Curve(ends, unit_bound / ends, role="theory", label=label, answer=True))
    # The chart is of the MSE and the headlines of its root, so one estimator shows both.
    first = next(iter(result.at_n))
    for size, outcome in ((settings.n, result.at_n[first]), (4 * settings.n, result.at_4n[first])):
        if 0 < (mse := outcome.mse) < math.inf:
            text = f"√{show(mse, 2)} = {show(math.sqrt(mse), 2)}"
            marks.append(Text(size, mse, text, "left", role=SERIES[0], answer=True))
    marks += [
        Rule(x=4 * settings.n, role="guess", line="dash", weight="thin", label="4n"),
        Handle("Sample size", settings.n, None, _size, "x", label="n"),
    ]
    return Chart(
        "errors",
        "Dots are simulated, ± 2 SE; thick lines are exact",
        Axis("Sample size n", (1.8, 1.1 * sizes[-1]), log=True),
        Axis("Mean squared error", log=True),
        marks,
        hint="Drag n",
        click=_size,
        slide=True,
    )


def _verdict(before: Outcome, after: Outcome) -> str:
    if math.isinf(after.mse):
        return "stays infinite"
    if not 0 < before.mse < math.inf or math.isnan(after.mse):
        return "cannot be compared"
    ratio = math.sqrt(after.mse / before.mse)
    if ratio > 0.7 and after.exact.bias and after.exact.bias**2 > after.mse / 2:
        return "is held up by bias"
    if before.exact.mse is None:
        return f"goes to about {percent(ratio)}"
    return "halves" if abs(ratio - 0.5) < 0.005 else f"goes to {percent(ratio)}"


def draw(settings: GrowthSettings, sample: Sample, result: GrowthResult) -> Scene:
    n, pairs = settings.n, [(result.at_n[key], result.at_4n[key]) for key in result.at_n]
    headlines = [Headline("Sample size", f"{n:,} → {4 * n:,}", "four times the data", "guess")]
    for (before, after), role in zip(pairs, SERIES, strict=False):
        values = " → ".join(show(math.sqrt(outcome.mse), 2) for outcome in (before, after))
        note = "simulated √MSE" if before.exact.mse is None else "exact √MSE"
        headlines.append(Headline(before.label, values, note, role))
    bounds = [result.target.bound(size) for size in (n, 4 * n)]
    text = " → ".join(show(math.sqrt(bound), 2) for bound in bounds if bound is not None)
    note = "if unbiased" if text else "does not apply"
    headlines.append(Headline("Bound on the SE", text or "undefined", note, "theory"))
    verdicts = "; ".join(f"{_verdict(*pair)} for “{pair[0].label}”" for pair in pairs)
    sentence = f"With four times the data, the typical error (√MSE) {verdicts}."
    return Scene(_chart(settings, result), headlines, sentence, explains=("infinite_variance",))
