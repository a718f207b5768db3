import math
from functools import lru_cache, partial

import numpy as np
from scipy.special import chdtrc

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.panels.intervals.common.wording import interval_text
from estimgui.panels.intervals.tests.findings import findings, statistic_digits
from estimgui.panels.intervals.tests.model import NullResult, NullSettings
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Role, Rule, Segments
from estimgui.scene.scene import Grid, Scene, SliderHint, headline, row, stack
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.inference.likelihood_tests import TESTS, null_tests
from estimgui.text.numbers import percent, show
from estimgui.text.precision import rounded_within
from estimgui.text.sentences import capitalized

DEPTH = 8
ROLES: dict[str, Role] = {"wald": "rival1", "score": "rival2", "likelihood_ratio": "estimate"}
NAMES = {key: capitalized(name) for key, name in TESTS.items()}


@lru_cache(maxsize=2)
def _curves(fit: LikelihoodFit, index: int, span: Span) -> tuple[Floats, Floats]:
    nulls = np.linspace(*span, 42 if fit.family.is_typed else 82)
    nulls[[0, -1]] += np.array([1e-4, -1e-4]) * (span[1] - span[0])
    return nulls, null_tests(fit, index, nulls).statistics


def _span(result: NullResult, index: int) -> Span:
    low, high = result.fit.reach(index, DEPTH)
    first, last = result.fit.family.parameters[index].limits
    # A small sample's log-likelihood can fall very slowly on one side.
    peak, room = result.fit.mle[index], 5 * np.ptp(result.fit.reach(index, 0.5))
    low, high = max(low, peak - room), min(high, peak + room)
    spare = 0.1 * (high - low)
    low = low if result.null >= low else result.null - spare
    high = high if result.null <= high else result.null + spare
    return float(max(low, first)), float(min(high, last))


def _distances(result: NullResult, index: int, nulls: Floats, as_parabolas: bool) -> list[Mark]:
    null, peak = result.null, result.fit.mle[index]
    wald, score, ratio = (value / 2 for value in result.statistics.values())
    slope, variance = float(result.at_null.slopes[0]), float(result.at_null.variances[0])
    marks: list[Mark] = []
    if as_parabolas:
        error, steps = result.fit.standard_error(index) or math.nan, nulls - null
        top = null + slope * variance
        # Wald's line stands beside the likelihood ratio's, which would cover it.
        beside = null + math.copysign((nulls[-1] - nulls[0]) / 35, null - peak)
        marks += [
            Curve(nulls, -(((nulls - peak) / error) ** 2) / 2, role="rival1", fit=False),
            Curve(nulls, slope * steps - steps**2 / variance / 2 - ratio, role="rival2", fit=False),
            Segments(
                null, [-wald, -ratio], [beside, top], [-wald, -ratio], role="muted", fit=False
            ),
            Rule(y=0, role="muted"),
        ]
        ends = (beside, 0.0, beside, -wald), (top, -ratio, top, score - ratio)
    else:
        run = (nulls[-1] - nulls[0]) / 9
        tangent = null - run, -ratio - slope * run, null + run, -ratio + slope * run
        ends = (null, 0.0, peak, 0.0), tangent
    for key, line in zip(TESTS, [*ends, (null, 0.0, null, -ratio)], strict=True):
        if not math.isnan(result.statistics[key]):
            role, label = ROLES[key], NAMES[key]
            marks.append(
                Segments(*line, role=role, label=label, line="solid", weight="thick", fit=False)
            )
    return marks


def _null_chart(result: NullResult, simulated: Floats) -> Chart:
    values = np.linspace(0, max(8, 1.5 * result.cutoff), 120)
    marks: list[Mark] = [
        Curve(values, 100 * chdtrc(1, values), role="theory", label="χ²"),
        Rule(x=result.cutoff, role="error", line="dash", label="Critical value"),
    ]
    for key, found in zip(TESTS, simulated, strict=True):
        ordered = np.sort(found[~np.isnan(found)])
        above = 100 * (len(ordered) - ordered.searchsorted(values, "right")) / len(found)
        above[above == 0] = np.nan
        marks.append(Curve(values, above, role=ROLES[key], label=NAMES[key], answer=True))
    title = f"The statistics of {simulated.shape[1]:,} samples for which the null value is true"
    axes = (
        Axis("Statistic", (0, values[-1])),
        Axis("Samples above this value (%)", (0.2, 100), log=True),
    )
    return Chart("null", title, *axes, marks)


def _p_value(statistic: float) -> str:
    return show(float(chdtrc(1, statistic)), 2)


def _table(result: NullResult) -> Grid:
    rows = [
        (NAMES[key], show(value), _p_value(value), interval_text(result.intervals[key]))
        for key, value in result.statistics.items()
    ]
    header = "Test", "Statistic", "p-value", "Not rejected"
    return Grid("tests", "Your sample (approximate)", header, rows, answers=[1, 2, 3])


def draw(settings: NullSettings, sample: Sample, result: NullResult) -> Scene:
    fit, index, cutoff = result.fit, settings.index, result.cutoff
    span = _span(result, index)
    nulls, statistics = _curves(fit, index, span)
    across = Axis(parameter_name(fit.family.parameters[index]), span)
    drop = result.statistics["likelihood_ratio"] / 2

    def move(x: float, y: float) -> dict[str, float]:
        return {"null": min(max(rounded_within(x, span[1] - span[0] or 1), nulls[0]), nulls[-1])}

    depth = DEPTH * math.ceil(1.05 * drop / DEPTH) if DEPTH < drop < math.inf else DEPTH
    curve = Chart(
        "loglik",
        "The log-likelihood" if len(fit.mle) == 1 else "The profile log-likelihood",
        across,
        Axis("ℓ minus its maximum", (-depth, depth / 5)),
        [
            Curve(nulls, -statistics[2] / 2, role="data"),
            *_distances(result, index, nulls, settings.picture == "parabolas"),
            Points(fit.mle[index], 0, label="MLE"),
            Handle("Null value", result.null, -min(drop, depth), move, "x"),
        ],
        hint="Drag the null value",
    )
    marks: list[Mark] = [Rule(x=result.null, role="guess")]
    for place, (key, ends) in enumerate(result.intervals.items()):
        if ends:
            low, high = np.clip(ends, 2 * span[0] - span[1], 2 * span[1] - span[0])
            line = low, 2 - place, high, 2 - place
            marks.append(
                Segments(*line, role=ROLES[key], line="solid", weight="thick", answer=True)
            )
    rows = Axis("", (-0.6, 2.6), categories=["LR", "Score", "Wald"])
    intervals = Chart("intervals", "The values not rejected", across, rows, marks)
    lines: list[Mark] = [
        Rule(y=cutoff, role="error", line="dash"),
        Rule(x=result.null, role="guess"),
    ]
    lines += [
        Curve(nulls, y, role=ROLES[key], answer=True)
        for key, y in zip(TESTS, statistics, strict=True)
    ]
    heights = Chart(
        "statistics",
        "Statistics and critical value",
        across,
        Axis("Statistic", (0, 3 * cutoff)),
        lines,
    )
    layout = stack(
        row(curve, heights, weights=[3, 2]),
        row(intervals, _table(result), weights=[2, 3]),
        weights=[2, 1],
    )
    write = partial(show, digits=statistic_digits(result))
    main: tuple[str, ...] = ("loglik", "intervals")
    headlines = [
        headline(
            result, key, NAMES[key], write=write, note=f"p-value {_p_value(value)}", role=ROLES[key]
        )
        for key, value in result.statistics.items()
    ]
    if result.simulated is not None:
        layout, main = (
            stack(_null_chart(result, result.simulated), _table(result), weights=[2, 1]),
            ("null",),
        )
        headlines = [
            headline(
                result,
                f"{key}_error_rate",
                f"{NAMES[key]} rejects",
                write=lambda share: percent(share, 1),
                note=f"± {percent(result.rate_errors[key], 1)}",
                role=ROLES[key],
            )
            for key in TESTS
        ]
    headlines += [
        headline(result, "critical_value", "Critical value", write=write),
        headline(result, "mle", "MLE"),
    ]
    hint = SliderHint((float(nulls[0]), float(nulls[-1])), result.null, (fit.mle[index], "MLE"))
    return Scene(
        layout,
        headlines,
        findings(result, index, settings.level),
        main=main,
        sliders={"null": [hint]},
    )
