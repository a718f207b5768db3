"""The same samples twice: their credible intervals, and their confidence intervals."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import Digits, Window
from estimgui.panels.bayes.coverage.model import SHOWN, CoverageResult, CoverageSettings, Record
from estimgui.scene.common.stacked_intervals import stacked_intervals
from estimgui.scene.marks import Axis, Chart, Handle, Points, Role, Rule
from estimgui.scene.scene import Headline, Scene, row
from estimgui.text.numbers import percent, show
from estimgui.text.precision import level_name, plus_minus

_ROWS = np.arange(1, SHOWN + 1)


def draw(settings: CoverageSettings, sample: Sample, result: CoverageResult) -> Scene:
    evidence, truth = result.study.evidence, result.truth
    records = (result.credible, result.confidence)
    reach = np.concatenate([result.truths, *(r.tally.ends[:SHOWN].ravel() for r in records)])
    whole = evidence.model.prior_family.support
    span = whole if evidence.model.is_yes_no else (float(reach.min()), float(reach.max()))
    across = Window(evidence, span).axis()
    name = settings.kind.confidence_methods[settings.method]
    level = level_name(settings.level)

    def intervals(chart_id: str, title: str, record: Record, role: Role) -> Chart:
        low, high = record.tally.ends[:SHOWN].T
        marks = stacked_intervals(low, high, ~record.tally.hits[:SHOWN], role)
        if truth is None:
            marks.append(Points(result.truths, _ROWS, role="truth", label="Truth", size=6))
        elif settings.has_table:
            marks.append(Rule(x=truth, role="truth", label="Truth"))
        else:
            marks.append(
                Handle("Truth", truth, None, lambda x, y: {"truth": x}, role="truth", label="Truth")
            )
        samples = Axis(f"The first {SHOWN} samples", (0, SHOWN + 3), whole=True)
        is_draggable = truth is not None and not settings.has_table
        hint = "Drag the truth" if is_draggable else "Same samples in both"
        return Chart(chart_id, title, across, samples, marks, hint=hint * (role == "estimate"))

    layout = row(
        intervals("credible", f"{level} credible", result.credible, "estimate"),
        intervals("confidence", f"{level} confidence ({name})", result.confidence, "data"),
    )
    headlines = [
        *_headlines("Credible", result.credible, "estimate"),
        *_headlines(name, result.confidence, "data"),
    ]
    if settings.has_table:
        shown = Digits(result.truths[0], evidence.unit / 10)(truth)
        headlines.append(Headline("Truth", shown, "the table's mean", "truth"))
    return Scene(
        layout,
        headlines,
        _sentence(settings, result, level),
        sliders=charts.hints(evidence, result.study.prior),
    )


def _headlines(name: str, record: Record, role: Role) -> list[Headline]:
    note = f"simulated, {plus_minus(100 * record.tally.error)}%"
    simulated = Headline(f"{name} catches", percent(record.tally.coverage, 1), note, role)
    if record.exact is None:
        return [simulated]
    return [simulated, Headline("In the long run", percent(record.exact, 1), "exact", role)]


def _sentence(settings: CoverageSettings, result: CoverageResult, level: str) -> str:
    symbol, record = settings.words.symbol, result.credible
    if result.truth is None:
        return (
            f"Each sample has its own {symbol}, drawn from the prior. Now the credible interval "
            f"catches it exactly {level} of the time in the long run: that is its promise."
        )
    if record.exact is None:
        found = f"caught it in {percent(record.tally.coverage, 1)} of {settings.samples:,} samples"
    else:
        found = f"catches it {percent(record.exact, 1)} of the time"
    start = f"At {symbol} = {show(result.truth)} the credible interval {found}: its {level} is an "
    start += "average over the prior. "
    rival = result.confidence.exact
    if rival is not None and rival < settings.level - 0.05:
        name = settings.kind.confidence_methods[settings.method]
        return (
            start
            + f"{name} aims for {level} at every {symbol}, but gets only {percent(rival, 1)} here."
        )
    return start + f"A confidence interval aims for {level} at every {symbol}."
