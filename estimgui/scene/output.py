"""Everything that one view shows for one state, worked out off the UI thread. No Qt."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, cast

from estimgui.model.evaluate import Report, prepare, report_of
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.sources import DataSettings
from estimgui.model.view import PartlyDefinedError, Result, View
from estimgui.scene.scene import Draw, Scene
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice


@dataclass(frozen=True)
class Request:
    view: View[Any]
    settings: Settings
    table: Table | None

    def is_same(self, other: "Request | None") -> bool:
        return (
            other is not None
            and other.view is self.view
            and other.table is self.table
            and other.settings == self.settings
        )

    def is_near(self, other: "Request | None") -> bool:
        """Whether only numbers differ, and by so little that the work is about the same."""
        if other is None or other.view is not self.view or other.table is not self.table:
            return False
        pairs = zip(self.settings.values().values(), other.settings.values().values(), strict=True)
        return all(
            new == old
            or (type(new) is type(old) in (int, float) and abs(new - old) <= 1 + abs(old))
            for new, old in pairs
        )


@dataclass(frozen=True)
class ViewOutput:
    request: Request
    filled: Settings
    source: Table | None = None
    """The table that the column choosers offer."""
    sample: Sample = field(default_factory=Sample)
    result: Result | None = None
    scene: Scene | None = None
    problem: str = ""

    @property
    def notices(self) -> tuple[Notice, ...]:
        """Those that the scene does not already say."""
        every = (*(self.result.notices if self.result else ()), *self.sample.notices)
        return tuple(each for each in every if not (self.scene and each.id in self.scene.explains))

    def report(self) -> Report:
        if self.result is None or self.problem:
            raise InputError(self.problem)
        return report_of(self.request.view, self.filled, self.sample, self.result)


def draw_of(view: View[Any]) -> Draw:
    """Loaded on first use, so that a command that only computes never imports it."""
    return cast(Draw, import_module(f"{view.package}.draw").draw)


def compute_output(request: Request) -> ViewOutput:
    filled, source, sample, problem = request.settings, None, Sample(), ""
    try:
        if isinstance(filled, DataSettings) and filled.source != "simulated":
            source = filled.table(request.table)
        filled, sample = prepare(filled, request.table)
        result = request.view.compute(filled, sample)
    except PartlyDefinedError as error:
        problem, result = str(error), error.result
    except InputError as error:
        return ViewOutput(request, filled, source, sample, problem=str(error))
    scene = draw_of(request.view)(filled, sample, result)
    return ViewOutput(request, filled, source, sample, result, scene, problem)


def preview(request: Request, result: Result) -> ViewOutput:
    """The output for a partial result of work that is still going on."""
    filled, sample = prepare(request.settings, request.table)
    return ViewOutput(
        request, filled, sample.table, sample, result, draw_of(request.view)(filled, sample, result)
    )
