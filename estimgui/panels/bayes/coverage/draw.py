"""The same samples twice: their credible intervals, and their confidence intervals."""

from functools import partial

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import ParameterAxis, ParameterFormat
from estimgui.panels.bayes.coverage.findings import findings_of
from estimgui.panels.bayes.coverage.model import (
    SHOWN,
    CredibleCoverageResult,
    CredibleCoverageSettings,
    IntervalCoverage,
)
from estimgui.scene.common.stacked_intervals import stacked_intervals
from estimgui.scene.marks import Axis, Chart, Handle, Points, Role, Rule
from estimgui.scene.scene import Headline, Scene, headline, row
from estimgui.text.numbers import percent
from estimgui.text.precision import level_name, plus_minus

_ROWS = np.arange(1, SHOWN + 1)


def draw(
    settings: CredibleCoverageSettings, sample: Sample, result: CredibleCoverageResult
) -> Scene:
    observed, truth = result.update.observed, result.truth
    coverages = (result.credible, result.confidence)
    reach = np.concatenate([result.truths, *(r.tally.ends[:SHOWN].ravel() for r in coverages)])
    whole = observed.model.prior_family.support
    span = whole if observed.model.is_yes_no else (float(reach.min()), float(reach.max()))
    across = ParameterAxis(observed, span).axis()
    name = settings.kind.confidence_methods[settings.method]
    level = level_name(settings.level)

    def intervals(chart_id: str, title: str, coverage: IntervalCoverage, role: Role) -> Chart:
        low, high = coverage.tally.ends[:SHOWN].T
        marks = stacked_intervals(low, high, ~coverage.tally.hits[:SHOWN], role)
        if truth is None:
            marks.append(Points(result.truths, _ROWS, role="truth", label="True value", size=6))
        elif settings.has_table:
            marks.append(Rule(x=truth, role="truth", label="True value"))
        else:
            marks.append(
                Handle(
                    "Truth",
                    truth,
                    None,
                    lambda x, y: {"truth": x},
                    role="truth",
                    label="True value",
                )
            )
        samples = Axis(f"The first {SHOWN} samples", (0, SHOWN + 3), whole=True)
        is_draggable = truth is not None and not settings.has_table
        hint = "Drag the true value" if is_draggable else "Same samples in both"
        return Chart(chart_id, title, across, samples, marks, hint=hint * (role == "estimate"))

    layout = row(
        intervals("credible", f"{level} credible", result.credible, "estimate"),
        intervals("confidence", f"{level} confidence ({name})", result.confidence, "data"),
    )
    credible = _headlines(result, "credible", "Credible", result.credible, "estimate")
    confidence = _headlines(result, "confidence", name, result.confidence, "data")
    headlines = [credible[0], confidence[0], *credible[1:], *confidence[1:]]
    if settings.has_table:
        digits = ParameterFormat(result.truths[0], observed.unit / 10)
        headlines.append(
            headline(
                result, "truth", "True value", write=digits, note="the table's mean", role="truth"
            )
        )
    return Scene(
        layout,
        headlines,
        findings_of(settings, result),
        sliders=charts.hints(observed, result.update.prior),
        main=["credible", "confidence"],
        main_numbers=["exact_credible_coverage", "exact_confidence_coverage"],
    )


def _headlines(
    result: CredibleCoverageResult, kind: str, name: str, coverage: IntervalCoverage, role: Role
) -> list[Headline]:
    write, note = (
        partial(percent, decimals=1),
        f"simulated, {plus_minus(100 * coverage.tally.error)}%",
    )
    simulated = headline(
        result, f"{kind}_coverage", f"{name} coverage", write=write, note=note, role=role
    )
    if coverage.exact is None:
        return [simulated]
    return [
        simulated,
        headline(
            result,
            f"exact_{kind}_coverage",
            f"{name} coverage",
            write=write,
            note="exact",
            role=role,
        ),
    ]
