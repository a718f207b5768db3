"""Everything that one view shows for one state, worked out off the UI thread. No Qt."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from estimgui.messages import InputError, Notice
from estimgui.session.evaluate import Report, prepare, report_of
from estimgui.session.model import PartlyDefinedError, Result, View
from estimgui.session.sample import Sample
from estimgui.session.settings import Settings
from estimgui.session.sources import DataSettings
from estimgui.tables.table import Table
from estimgui.ui.scene import Draw, Scene


@dataclass(frozen=True)
class Drawing:
    """A panel's half that the window needs beside its model; both are keyed by view."""

    draws: Mapping[str, Draw]
    guides: Mapping[str, str]


LoadDrawing = Callable[[str], Drawing]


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


@dataclass(frozen=True)
class Outcome:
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


def work_out(request: Request, draw: Draw) -> Outcome:
    settings = request.settings
    outcome = Outcome(request, settings)
    try:
        if isinstance(settings, DataSettings) and settings.source != "simulated":
            outcome = replace(outcome, source=settings.table(request.table))
        filled, sample = prepare(settings, request.table)
        outcome = replace(outcome, filled=filled, sample=sample)
        result = request.view.compute(filled, sample)
    except PartlyDefinedError as error:
        outcome, result = replace(outcome, problem=str(error)), error.result
    except InputError as error:
        return replace(outcome, problem=str(error))
    return replace(outcome, result=result, scene=draw(filled, sample, result))


def preview(request: Request, draw: Draw, result: Result) -> Outcome:
    """The outcome for a partial result of work that is still going on."""
    filled, sample = prepare(request.settings, request.table)
    return Outcome(request, filled, sample.table, sample, result, draw(filled, sample, result))
