"""What can be moved on a chart, and which of those things lies under the mouse."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from estimgui.model.settings import Changes
from estimgui.scene import marks as m
from estimgui.scene.values import flat
from estimgui.ui.plot.frame import Frame
from estimgui.ui.plot.painter import knob

REACH = 13


@dataclass(frozen=True)
class DragTarget:
    name: str
    pixel: tuple[float, float]
    place: tuple[float, float]
    """In the data's units; a coordinate that it does not move along is passed on unchanged."""
    along: m.Along
    move: m.Move | None
    remove: Callable[[], Changes] | None = None
    is_line: bool = False
    part: tuple[m.Mark, int] | None = None
    """Its mark, and which of that mark's points it is."""

    def distance(self, x: float, y: float) -> float:
        across, down = abs(x - self.pixel[0]), abs(y - self.pixel[1])
        direct = float(np.hypot(across, down))
        # A line can be grabbed anywhere, but gives way to a point that lies on it.
        return min(direct, 7 + (across if self.along == "x" else down)) if self.is_line else direct

    def moved_to(self, frame: Frame, x: float, y: float) -> Changes:
        if self.move is None:
            return {}
        return self.move(
            frame.x.value(x) if "x" in self.along else self.place[0],
            frame.y.value(y) if "y" in self.along else self.place[1],
        )


def targets(chart: m.Chart, frame: Frame) -> Iterator[DragTarget]:
    """Handles first, then points."""
    for mark in chart.marks:
        if isinstance(mark, m.Handle):
            place = (mark.x or 0.0, mark.y or 0.0)
            is_line = mark.x is None or mark.y is None
            at = knob(mark, frame)
            yield DragTarget(
                mark.name, at, place, mark.direction, mark.move, None, is_line, (mark, 0)
            )
    for order, points in enumerate(each for each in chart.marks if is_movable(each)):
        if isinstance(points, m.Points):
            x, y = flat(points.x, points.y)
            pixels = zip(frame.x.pixels(x).tolist(), frame.y.pixels(y).tolist(), strict=True)
            for index, pixel in enumerate(pixels):
                yield DragTarget(
                    f"{points.label or 'Point' + '′' * order} {index + 1}",
                    pixel,
                    (float(x[index]), float(y[index])),
                    "xy",
                    points.move and partial(points.move, index),
                    points.remove and partial(points.remove, index),
                    part=(points, index),
                )


def is_movable(mark: m.Mark) -> bool:
    return isinstance(mark, m.Points) and bool(mark.move or mark.remove)


def target_at(chart: m.Chart, frame: Frame, x: float, y: float) -> DragTarget | None:
    if not frame.holds(x, y, REACH):
        return None
    near = [target for target in targets(chart, frame) if target.distance(x, y) <= REACH]
    return min(near, key=lambda target: target.distance(x, y), default=None)
