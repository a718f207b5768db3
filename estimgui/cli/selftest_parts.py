"""The checks of `selftest` that use each bundled library and file, which a preset may not load."""

import ast
import io
import math
import struct
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from estimgui import api, app
from estimgui.lessons.listing import listed_lessons
from estimgui.lessons.practice.kinds import exercise, listed_kinds
from estimgui.lessons.rules import LessonRules
from estimgui.model.evaluate import prepare
from estimgui.panels import REGISTRY
from estimgui.scripts.writing import script_files
from estimgui.stats.optimization.simplex import simplex_minimum
from estimgui.tables.examples import examples, load_example
from estimgui.tables.reader import read_file
from estimgui.tables.writer import xlsx_bytes
from estimgui.text.glossary import term_called
from estimgui.ui.export.figure import KINDS
from estimgui.ui.prose.formulas import picture, typeset

Check = tuple[str, Callable[[], None]]

_CELL = 2.5
"""The one value of column x, in every file that is read."""
_SPACES = "urn:oasis:names:tc:opendocument:xmlns"
_SHEET = f"""<office:document-content xmlns:office="{_SPACES}:office:1.0"
xmlns:table="{_SPACES}:table:1.0"><office:body><office:spreadsheet><table:table table:name="a">
<table:table-row><table:table-cell office:value-type="string" office:string-value="x"/>\
</table:table-row><table:table-row><table:table-cell office:value-type="float" office:value="2.5"/>\
</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


def has_ink(image: QImage) -> bool:
    return len(set(bytes(image.constBits())[::7])) > 10


def _ods_bytes() -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", _SHEET)
    return packed.getvalue()


def _spss_bytes() -> bytes:
    """Packed by hand, because pyreadstat writes only data frames."""
    one_uncompressed_case, number_format = (2, 1, 0, 0, 1), 0x050802
    header = struct.pack(
        "<4s60s5id84s", b"$FL2", b"", *one_uncompressed_case, 100, b"01 Jan 2600:00:00"
    )
    variable = struct.pack("<6i8s", 2, 0, 0, 0, number_format, number_format, b"x".ljust(8))
    end_of_variables = struct.pack("<2i", 999, 0)
    return header + variable + end_of_variables + struct.pack("<d", _CELL)


_TABLES: dict[str, Callable[[], bytes]] = {
    "csv": lambda: f"x;Größe\n{_CELL};1\n".replace(".", ",").encode("cp1252"),
    "ods": _ods_bytes,
    "xlsx": lambda: xlsx_bytes([("a", (["x"], [[_CELL]]))]),
    "sav": _spss_bytes,
    "arff": lambda: f"@relation a\n@attribute x numeric\n@data\n{_CELL}\n".encode(),
}


def _table(path: Path, contents: Callable[[], bytes]) -> None:
    path.write_bytes(contents())
    require(read_file(path).table.column("x").cells() == [_CELL], "it was misread")


def _data_sets() -> None:
    require(all(load_example(name).rows for name in examples()), "a data set is empty")


def _typed_density() -> None:
    found = api.run(
        "likelihood",
        data={"x": [1, 2, 4, 9]},
        view="curve",
        x="x",
        family="custom",
        density="r * exp(-r x)",
        parameters="r > 0",
        support="x > 0",
    ).quantities
    # The estimate of a rate is 1 / mean, and its standard error is the estimate / √n.
    pair = np.ravel([found["mle"], found["standard_errors"]])
    require(np.allclose(pair, [1 / 4, 1 / 8], rtol=1e-4), f"it gave {pair}")


def _minimum() -> None:
    found = simplex_minimum(lambda point: abs(point[0] - 3), np.zeros(1), 1)
    require(np.allclose(found, 3), f"it gave {found}")


def _lessons() -> None:
    require(found := listed_lessons(), "the course is missing")
    for each in found:
        faults = LessonRules(REGISTRY, each.lesson).faults()
        require(not faults, f"{each.path.name}: {' '.join(faults)}")


def _practice() -> None:
    require(kinds := list(listed_kinds().values()), "the kinds of exercise are missing")
    made = exercise(REGISTRY, kinds[0], seed=1)
    require(made.prompt and math.isfinite(made.answer), "it has no question or no answer")
    require(app.practice_file([made], ".pdf").startswith(b"%PDF"), "the worksheet is no PDF")


def _script() -> None:
    view, settings = api.configure("ols", None, None, {"view": "columns"})
    filled, sample = prepare(settings, None)
    path = Path("a.py")
    files = script_files(view, filled, sample, view.compute(filled, sample), path)
    require(ast.parse(files[path]).body, "it is empty")


def _glossary() -> None:
    term = term_called("SE", "estimators")
    require(term and term.name == "standard error", f"SE gave {term}")


def _formula() -> None:
    formula = typeset(r"\hat\theta = \frac{1}{n}\sum_i x_i", False)
    require(formula.svg and has_ink(picture(formula, 20, 400, "#000000", 1)), "it is blank")


def _figure(path: Path) -> None:
    view = REGISTRY.panel("bayes").views[0]
    app.save_figure(view, view.defaults, None, path)
    require(path.stat().st_size > 5000, "it is empty")


def part_checks(folder: Path) -> Iterator[Check]:
    for kind, contents in _TABLES.items():
        yield f"table {kind}", partial(_table, folder / f"a.{kind}", contents)
    yield "data sets", _data_sets
    yield "typed density", _typed_density
    yield "minimum without a gradient", _minimum
    yield "lessons", _lessons
    yield "practice", _practice
    yield "script", _script
    yield "glossary", _glossary
    yield "formula", _formula
    yield from ((f"figure {kind}", partial(_figure, folder / f"a.{kind}")) for kind in KINDS)
