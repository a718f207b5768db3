import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.intervals.common.wording import interval_digits, interval_text
from estimgui.panels.intervals.formula.findings import findings
from estimgui.panels.intervals.formula.model import FormulaResult, FormulaSettings
from estimgui.panels.intervals.formula.targets import written
from estimgui.scene.common.cell_edits import dropped
from estimgui.scene.marks import SERIES, Axis, Chart, Curve, Handle, Mark, Points, Rule, Segments
from estimgui.scene.scene import Grid, Scene, SliderHint, headline, row, stack
from estimgui.stats.arrays import Ints
from estimgui.stats.sampling.histogram import places_in_line
from estimgui.text.numbers import show
from estimgui.text.precision import level_name
from estimgui.text.sentences import capitalized


def _data_row(sample: Sample, rows: Ints, place: int) -> Points:
    def move(index: int, x: float, y: float) -> dict[str, object]:
        return dict(dropped(sample, int(rows[index]), x=x))

    x = sample["x"][rows]
    ties = places_in_line(x)
    return Points(
        x,
        place + ties * min(0.1, 0.45 / max(1, ties.max(initial=0))),
        opacity=0.7,
        move=move if sample.is_editable else None,
        readout="x",
    )


def _data_chart(settings: FormulaSettings, sample: Sample, result: FormulaResult) -> Chart:
    names = [settings.second, settings.first] if result.target.two_groups else []
    marks = [_data_row(sample, rows, place) for place, rows in enumerate(result.rows[::-1])]
    places = Axis("", (-0.7, len(marks) - 0.3), categories=names)
    hint = "Drag the points" if sample.is_editable else ""
    return Chart("sample", "The sample", Axis(sample.name("x")), places, marks, hint=hint)


def _interval_chart(settings: FormulaSettings, sample: Sample, result: FormulaResult) -> Chart:
    names = [method.label for method in result.target.methods.values()][::-1]
    marks: list[Mark] = [Rule(x=0, role="theory")] if result.target.two_groups else []
    for place, (ends, role) in enumerate(zip(result.intervals.values(), SERIES, strict=False)):
        y = len(names) - 1 - place
        marks += [
            Segments(ends[0], y, ends[1], y, role=role, line="solid", weight="thick", answer=True),
            Points(result.estimate, y, role=role, shape="diamond", size=12, readout="x"),
        ]
    across, hint = capitalized(result.target.name), ""
    if settings.target == "mean" and result.rows:
        marks.append(_data_row(sample, result.rows[0], len(names)))
        names.append("Data")
        across, hint = sample.name("x"), "Drag the points" if sample.is_editable else ""
    elif result.target.two_groups and result.rows:
        across = f"Group “{settings.first}” minus group “{settings.second}”"
    places = Axis("", (-0.6, len(names) - 0.4), categories=names)
    title = f"The {level_name(settings.level)} interval"
    return Chart("intervals", title, Axis(across), places, marks, hint=hint)


def _size_chart(result: FormulaResult) -> Chart:
    largest = 10 ** np.ceil(np.log10(2 * max(result.needed or 0, result.groups[0].n)))
    sizes = np.unique(np.geomspace(min(5, result.needed or 5), largest, 16).round())
    marks: list[Mark] = [
        Curve(sizes, [result.margin_at(int(n)) for n in sizes], answer=True),
        Handle("Wanted margin", None, result.wanted, lambda x, y: {"margin": float(f"{y:.2g}")}),
    ]
    if result.needed:
        marks.append(Points(result.needed, result.wanted, role="guess", answer=True))
    across = "Size of each group" if result.target.two_groups else "Sample size n"
    return Chart(
        "size", "The n that is needed", Axis(across, log=True), Axis("Margin", log=True), marks
    )


def draw(settings: FormulaSettings, sample: Sample, result: FormulaResult) -> Scene:
    target, ends = result.target, result.intervals[result.method]
    name, margin = target.methods[result.method].label, (ends[1] - ends[0]) / 2 or result.wanted
    steps = [written(step, 2 * margin) for step in target.steps(result.groups, settings.level)]
    working = Grid(
        "working",
        f"The {name} interval, step by step",
        ("Step", "Working", "Result"),
        steps,
        answers=[1, 2],
    )
    charts = [_interval_chart(settings, sample, result), _size_chart(result)]
    if result.rows and not target.yes_no and settings.target != "mean":
        charts.insert(0, _data_chart(settings, sample, result))
    digits = interval_digits(ends)
    headlines = [
        headline(result, "estimate", "Estimate", write=lambda v: show(v, digits), role="estimate"),
        headline(result, f"{result.method}_interval", f"{name} interval", write=interval_text),
        headline(result, "margin_of_error", "Margin of error", note="half the width"),
        headline(result, "needed_n", "Needed n per group" if target.two_groups else "Needed n"),
    ]
    return Scene(
        stack(row(*charts), working, weights=[1.2, 1]),
        headlines,
        findings(result, settings.level),
        main=("sample", "intervals", "working"),
        sliders={"margin": [SliderHint((margin / 20, margin * 2), result.wanted)]},
    )
