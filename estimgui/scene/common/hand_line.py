"""Marks for fitting by hand: points to drag, add and remove, and a line with two handles."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from estimgui.model.sample import EDITABLE_ROWS, Sample
from estimgui.model.settings import Changes
from estimgui.scene.common.cell_edits import breadth, dropped, room_to_drag, snapped
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Role, Text
from estimgui.scene.marks import LineStyle as Dashes
from estimgui.scene.scene import SliderHint
from estimgui.stats.regression.least_squares import Line
from estimgui.text.numbers import show
from estimgui.text.precision import rounded_within


def line_changes(line: Line) -> Changes:
    return {"intercept": line.intercept, "slope": line.slope}


def equation(line: Line, intercept_digits: int = 3) -> str:
    sign = "−" if line.slope < 0 else "+"
    rise = f" {sign} {show(abs(line.slope))}x" if line.slope else ""
    return f"{show(line.intercept, intercept_digits)}{rise}"


@dataclass(frozen=True)
class HandFit:
    """A sample with columns `x` and `y`, and the student's line through it."""

    sample: Sample
    line: Line

    def holding_line(self, changes: Changes) -> Changes:
        """Edits to the data leave the line where it is."""
        return {**changes, **line_changes(self.line)}

    def remove(self, index: int) -> Changes:
        return self.holding_line(self.sample.removed(index)) if len(self.sample) > 1 else {}

    def across(
        self, line: Line, role: Role, label: str, dashes: Dashes | None = None, answer: bool = False
    ) -> Curve:
        x = self.sample["x"]
        ends = np.array([x.min() - breadth(x), x.max() + breadth(x)])
        return Curve(
            ends, line.at(ends), role=role, label=label, line=dashes, fit=False, answer=answer
        )

    def chart(self, title: str, beneath: list[Mark]) -> Chart:
        sample, x, y = self.sample, self.sample["x"], self.sample["y"]

        def move(index: int, to_x: float, to_y: float) -> Changes:
            return self.holding_line(dropped(sample, index, x=to_x, y=to_y))

        def add(at_x: float, at_y: float) -> Changes:
            return self.holding_line(sample.added(x=snapped(at_x, x), y=snapped(at_y, y)))

        if sample.is_editable:
            points = Points(
                x,
                y,
                size=10 if len(x) < 40 else 6,
                move=move,
                remove=self.remove,
                observations=sample.rows,
            )
        else:
            points = Points(x, y, size=4, observations=sample.rows)
        yours = self.across(self.line, "guess", "Your line")
        # A cloud would bury the lines, where a few points read better on top of them.
        layers = [*beneath, yours, points] if sample.is_editable else [points, *beneath, yours]
        if sample.is_editable:
            copies = Counter(zip(x.tolist(), y.tolist(), strict=True))
            layers += [
                Text(*at, f"×{k}", "right", role="data") for at, k in copies.items() if k > 1
            ]
        return Chart(
            "fit",
            title,
            Axis(sample.name("x")),
            Axis(sample.name("y"), include=room_to_drag(y) if sample.is_editable else ()),
            [*layers, *self._handles()],
            hint="Drag a handle or a point" if sample.is_editable else "Drag a handle",
            click=add if len(sample) < EDITABLE_ROWS else None,
        )

    def _handles(self) -> list[Handle]:
        x, y = self.sample["x"], self.sample["y"]
        middle, reach = float(x.min() + x.max()) / 2, 0.43 * breadth(x)

        def handle(name: str, held: float, pivot: float) -> Handle:
            def move(_: float, height: float) -> Changes:
                fixed = self._height(pivot)
                slope = rounded_within((height - fixed) / (held - pivot), breadth(y) / breadth(x))
                return line_changes(Line(snapped(fixed - slope * pivot, y), slope))

            return Handle(name, held, self._height(held), move, "y")

        left, right = middle - reach, middle + reach
        if left == right:
            return []
        return [handle("Left of your line", left, right), handle("Right of your line", right, left)]

    def _height(self, x: float) -> float:
        return self.line.intercept + self.line.slope * x

    def spans(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """Ranges of intercept and slope that hold the flat line and every sensible one."""
        x, y = self.sample["x"], self.sample["y"]
        steep = 2 * breadth(y) / breadth(x)
        reach = max(steep * abs(float(x.mean())), breadth(y))
        return (float(y.mean()) - reach, float(y.mean()) + reach), (-steep, steep)

    def sliders(self) -> dict[str, list[SliderHint]]:
        intercepts, slopes = self.spans()
        return {
            "intercept": [SliderHint(intercepts, self.line.intercept)],
            "slope": [SliderHint(slopes, self.line.slope)],
        }
