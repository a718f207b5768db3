"""The checks of `selftest`: every preset computed and painted, and every bundled part used."""

import io
import sys
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtGui import QFontDatabase, QImage
from PySide6.QtWidgets import QApplication

from estimgui import __version__, app
from estimgui.bundled import bundled
from estimgui.lessons.listing import listed_lessons
from estimgui.lessons.rules import LessonRules
from estimgui.panels import REGISTRY
from estimgui.session.atomic import write_whole
from estimgui.tables.examples import examples, load_example
from estimgui.tables.reader import read_file
from estimgui.ui.export.figure import KINDS
from estimgui.ui.prose.formulas import picture, typeset

_SPACES = "urn:oasis:names:tc:opendocument:xmlns"
_SHEET = f"""<office:document-content xmlns:office="{_SPACES}:office:1.0"
xmlns:table="{_SPACES}:table:1.0"><office:body><office:spreadsheet><table:table table:name="a">
<table:table-row><table:table-cell office:value-type="string" office:string-value="x"/>\
</table:table-row><table:table-row><table:table-cell office:value-type="float" office:value="2.5"/>\
</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"""


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


def _has_ink(image: QImage) -> bool:
    return len(set(bytes(image.constBits())[::7])) > 10


def _preset(window: app.Window, panel: str, preset: str) -> None:
    window.store.go(window.store.session.at(panel).with_preset(preset))
    deadline = time.monotonic() + 120
    while not window.is_settled():
        _require(time.monotonic() < deadline, "it did not finish")
        time.sleep(0.002)
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
    output = window.page.output
    _require(output and output.report().quantities, "it gave no numbers")
    _require(_has_ink(window.page.stage.grab().toImage()), "nothing was painted")


def _tables(folder: Path) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", _SHEET)
    for name, data in (
        ("a.ods", packed.getvalue()),
        ("a.csv", "x;Größe\n2,5;1\n".encode("cp1252")),
    ):
        (folder / name).write_bytes(data)
        _require(read_file(folder / name).table.column("x").cells() == [2.5], f"{name} was misread")
    _require(all(load_example(name).rows for name in examples()), "a data set is empty")


def _lessons() -> None:
    _require(found := listed_lessons(), "the course is missing")
    for each in found:
        faults = LessonRules(REGISTRY, each.lesson).faults()
        _require(not faults, f"{each.path.name}: {' '.join(faults)}")


def _formula() -> None:
    formula = typeset(r"\hat\theta = \frac{1}{n}\sum_i x_i", False)
    _require(formula.svg and _has_ink(picture(formula, 20, 400, "#000000", 1)), "it is blank")


def _figure(path: Path) -> None:
    view = REGISTRY.panel("bayes").views[0]
    app.save_figure(view, view.defaults, None, path)
    _require(path.stat().st_size > 5000, "it is empty")


def _parts(window: app.Window) -> None:
    _require(QFontDatabase.families(), "there is no font")
    _require(not window.windowIcon().pixmap(32).isNull(), "the icon is missing")
    for name in ("docs/README.md", "resources/licences/NOTICE.md"):
        _require(bundled(name).is_file(), f"{name} is missing")


def _checks(window: app.Window, folder: Path) -> Iterator[tuple[str, Callable[[], None]]]:
    for panel in REGISTRY.titles:
        for view in REGISTRY.panel(panel).views:
            for preset in view.presets:
                yield f"{panel} {preset.id}", partial(_preset, window, panel, preset.id)
    yield "workbook, text table and data sets", partial(_tables, folder)
    yield "lessons", _lessons
    yield "formula", _formula
    yield from ((f"figure {kind}", partial(_figure, folder / f"a.{kind}")) for kind in KINDS)
    yield "font, icon, manual and licences", partial(_parts, window)


def main(report: Path | None) -> int:
    app.application()
    window = app.build_window()
    window.show()
    lines, failed = [f"estimgui {__version__}"], 0
    # Qt hands exceptions in painting to the hook instead of raising them.
    caught: list[BaseException] = []
    usual, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: caught.append(error)
    with tempfile.TemporaryDirectory() as scratch:
        for name, check in _checks(window, Path(scratch)):
            try:
                check()
            except Exception as error:
                caught.append(error)
            details = "".join(traceback.format_exception(caught[0])) if caught else ""
            lines.append(f"FAIL {name}\n{details}" if caught else f"ok   {name}")
            failed += bool(caught)
            caught.clear()
    sys.excepthook = usual
    window.close_guards.clear()
    window.close()
    lines.append(f"{len(lines) - 1 - failed} passed, {failed} failed")
    print("\n".join(line for line in lines if not line.startswith("ok")))
    if report:
        write_whole(report, "\n".join([*lines, ""]).encode())
    return int(bool(failed))
