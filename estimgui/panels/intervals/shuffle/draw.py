from dataclasses import replace

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.intervals.shuffle.findings import findings
from estimgui.panels.intervals.shuffle.model import MOST_SHUFFLES, ShuffleResult, ShuffleSettings
from estimgui.scene.common.buttons import add_buttons
from estimgui.scene.common.cell_edits import dropped
from estimgui.scene.common.distributions import headroom
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Mark, Points, Role, Rule, Segments
from estimgui.scene.motion import Motion, Places, SampleAnimation
from estimgui.scene.scene import Play, Scene, headline, row, stack
from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.resampling.permutation import CENTRES, PermutationTest
from estimgui.stats.sampling.histogram import bin_counts, bin_edges
from estimgui.text.precision import plus_minus

MOST_MOVING = 100


def _real_labels(test: PermutationTest) -> Bools:
    """Which values are in the first group."""
    return np.arange(len(test.values)) < test.size


def _shuffled_labels(test: PermutationTest, seed: int, index: int) -> Bools:
    return np.asarray(test.orders(seed, range(index, index + 1))[0].argsort() < test.size)


def _heights(in_first: Bools) -> Floats:
    return np.asarray(in_first + 0.1 * (np.arange(len(in_first)) * 2 % 5 - 2))


def _group_marks(
    result: ShuffleResult, in_first: Bools, dragged: Sample | None = None
) -> list[Mark]:
    """A point keeps the colour and the shape of its real group."""
    test, was_first, heights = result.test, _real_labels(result.test), _heights(in_first)

    def points(members: Bools, role: Role) -> Points:
        rows = result.rows[members]
        return Points(
            test.values[members],
            heights[members],
            role=role,
            shape="circle" if members[0] else "square",
            size=9 if len(members) <= 60 else 4,
            move=(lambda i, x, y: dropped(dragged, int(rows[i]), x=x)) if dragged else None,
            readout="x",
        )

    centres = [float(CENTRES[test.centre](test.values[each])) for each in (~in_first, in_first)]
    return [
        Segments(centres, [-0.4, 0.6], centres, [0.4, 1.4], role="data", weight="thick"),
        points(was_first, "rival1"),
        points(~was_first, "rival2"),
    ]


def _bars(test: PermutationTest, differences: Floats, edges: Floats) -> list[Mark]:
    extreme = bin_counts(np.sort(differences[test.is_extreme(differences)]), edges)
    return [
        Bars(
            edges[:-1],
            edges[1:],
            bin_counts(np.sort(differences), edges),
            extreme,
            label="Closer to 0",
        ),
        Bars(edges[:-1], edges[1:], extreme, role="error", label="At least as far", answer=True),
    ]


def _null_chart(settings: ShuffleSettings, result: ShuffleResult, edges: Floats) -> Chart:
    test, differences = result.test, result.differences
    latest = Points(differences[-1], 0, role="guess", shape="triangle", size=14, label="Latest")
    marks = [
        *(replace(bars, arrives=True) for bars in _bars(test, differences, edges)),
        Rule(x=test.observed, role="data", label="Observed", weight="thick"),
        Rule(x=-test.observed, role="data", line="dash"),
        replace(latest, arrives=True),
    ]
    if (every := test.every_split) is not None:
        expected = bin_counts(every, edges) * len(differences) / len(every)
        outline = edges.repeat(2), np.r_[0, expected.repeat(2), 0]
        marks.append(Curve(*outline, role="theory", weight="thin", label="All splits", fit=False))
    across = (
        f"Difference of the {settings.statistic}s: “{settings.first}” minus “{settings.second}”"
    )
    reach = 1.08 * max(-edges[0], edges[-1], abs(test.observed))
    tallest = max(8.0, bin_counts(np.sort(differences), edges).max())
    axes = Axis(across, (-reach, reach)), Axis("Shuffles", (0, headroom(tallest)), whole=True)
    return Chart("null", "The null distribution", *axes, marks)


def _title(index: int) -> str:
    return f"After shuffle {index + 1:,}"


def _animation(
    settings: ShuffleSettings, result: ShuffleResult, edges: Floats, index: int
) -> SampleAnimation:
    test, in_first = result.test, _shuffled_labels(result.test, settings.seed, index)
    moving = slice(None, None, 1 + len(in_first) // MOST_MOVING)
    return SampleAnimation(
        Places("observed", test.values[moving], _heights(_real_labels(test))[moving]),
        Places("shuffled", test.values[moving], _heights(in_first)[moving]),
        None,
        "Difference",
        Places("null", result.differences[index], 0),
        _title(index),
        _group_marks(result, in_first),
        {"null": _bars(test, result.differences[:index], edges)},
        ["rival1" if was_first else "rival2" for was_first in _real_labels(test)[moving]],
    )


def draw(settings: ShuffleSettings, sample: Sample, result: ShuffleResult) -> Scene:
    test, last = result.test, settings.shuffles - 1
    axes = (
        Axis(sample.name("x")),
        Axis("", (-0.5, 1.5), categories=[settings.second, settings.first]),
    )
    real = _group_marks(result, _real_labels(test), sample if sample.is_editable else None)
    shuffled = _group_marks(result, _shuffled_labels(test, settings.seed, last))
    groups = row(
        Chart("observed", f"The real groups, and their {settings.statistic}s", *axes, real),
        Chart("shuffled", _title(last), *axes, [replace(each, arrives=True) for each in shuffled]),
    )
    every = result.prepared if test.every_split is None else test.every_split
    reach = max(-every[0], every[-1], abs(test.observed)) or 1.0
    edges = bin_edges(every, -reach, reach, 36)
    headlines = [
        headline(result, "difference", "Observed difference", role="data"),
        headline(
            result, "p_value", "Simulated p-value", note=plus_minus(result.error), role="error"
        ),
        headline(result, "shuffled_difference", "Latest shuffle", role="guess"),
    ]
    if test.every_split is not None:
        note = f"all {len(every):,} splits"
        headlines.insert(2, headline(result, "exact_p_value", "Exact p-value", note=note))
    return Scene(
        stack(groups, _null_chart(settings, result, edges), weights=[2, 3]),
        headlines,
        findings(result),
        main=("observed", "shuffled", "null"),
        actions=[
            *add_buttons(settings, "shuffles", (1, 10, 1000), MOST_SHUFFLES),
            Play("shuffles", 1, 500),
        ],
        motion=Motion("shuffles", lambda index: _animation(settings, result, edges, index)),
    )
