"""Each target makes one input from its seed, leaves it in `folder`, and gives it to the product."""

import random
import time
from contextlib import suppress
from functools import cache

import msgspec
import pandas as pd
import pyreadstat
import xlwt

from estimgui.bundled import bundled
from estimgui.formulas.expression import parse
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.lessons.checking import check_file
from estimgui.lessons.marking.outputs import outputs
from estimgui.lessons.marking.roster import read_roster
from estimgui.model.formula import Formula
from estimgui.model.settings import resolve
from estimgui.panels import REGISTRY
from estimgui.scene.output import Request, compute_output
from estimgui.session import files
from estimgui.session.state import Session
from estimgui.session.work import work_of
from estimgui.stats.progress import listening
from estimgui.tables.preparation import prepared, steps_from
from estimgui.tables.reader import read_file
from estimgui.tables.table import Table
from estimgui.tables.writer import csv_bytes, xlsx_bytes
from estimgui.text.messages import InputError
from tests.catalogue import NOT_A_NUMBER, VIEWS, scene_texts
from tests.fuzz.formulas import typed_formula
from tests.fuzz.mutations import damaged_bytes, damaged_json, damaged_zip
from tests.lessons.marking import classes
from tests.lessons.marking.test_rosters import CANVAS

COLUMNS = {
    "x": [1.5, 2.25, None, -4.0, 1e3, 0.0],
    "y": [3.0, 1, 4, 1, 5, 9],
    "arm": ["a", "b", "é, c", "a", "b", "a"],
    "price": ["$1,200", "5%", "3 kg", "<5", "1/2", "2026-01-02"],
}
TABLE = Table.from_columns(COLUMNS)
ROWS = list(zip(*COLUMNS.values(), strict=True))
ARFF = b"@relation r\n@attribute x numeric\n@attribute g {a,b}\n@data\n1.5,a\n?,?\n2,b\n"
TABLE_KINDS = ["csv", "csv", "txt", "xlsx", "xlsx", "xls", "ods", "sav", "dta", "arff"]
LONGEST_MESSAGE = 1000
PATIENCE_SECONDS = 0.3


class StoppedError(BaseException):
    """Long work that still reports is stopped, as Esc stops it in the window."""


def _written(path, data):
    path.write_bytes(data)
    return path


def formula(rng, folder):
    text = typed_formula(rng, ["x", "y"])
    _written(folder / "formula.txt", text.encode())
    if rng.random() < 0.3:
        prepared(TABLE, steps_from((), None, [("z", text)], [text] * rng.randrange(2), None))
        return
    expression = parse(text, Vocabulary(("x", "y")))
    for each in (expression, expression.log(), expression.derivative("x")):
        each({"x": rng.gauss(0, 3), "y": 0.0})
        assert each.latex()


@cache
def formula_settings():
    """Every formula of every view, with settings under which it applies."""
    found = []
    for panel, view in (each.values for each in VIEWS):
        starts = list(view.preset_settings.values())
        for key, choice in view.settings.declared.items():
            for option in {"typed", "formula"} & set(
                resolve(getattr(choice, "options", ()), starts[0])
            ):
                with suppress(InputError):
                    starts.append(starts[0].changed({key: option}))
        for key, setting in view.settings.declared.items():
            if isinstance(setting, Formula) and (
                usable := [s for s in starts if key in s.applying]
            ):
                found.append((panel, view, key, usable))
    return found


def view(rng, folder):
    panel, chosen, key, starts = rng.choice(formula_settings())
    if key in ("parameters", "support"):  # These are short, and few changes to them are valid.
        panel, chosen, key, starts = rng.choice(formula_settings())
    start = rng.choice(starts)
    names = chosen.settings.declared[key].vocabulary_for(start).names
    text = typed_formula(rng, names, getattr(start, key))
    _written(folder / "formula.txt", f"{panel} {chosen.id} {key}={text}\n{start}".encode())
    output = compute_output(Request(chosen, start.changed({key: text}), None))
    if output.problem:
        raise InputError(output.problem)
    output.report()
    if not NOT_A_NUMBER.search(text):
        assert not (found := [*filter(NOT_A_NUMBER.search, scene_texts(output.scene))]), found


def _old_workbook(path):
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for row, cells in enumerate([list(COLUMNS), *ROWS]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)
    return path.read_bytes()


def table(rng, folder):
    path = folder / f"table.{rng.choice(TABLE_KINDS)}"
    match path.suffix:
        case ".xlsx":
            data = damaged_zip(rng, xlsx_bytes([("Data", (list(COLUMNS), ROWS))]))
        case ".xls":
            data = damaged_bytes(rng, _old_workbook(path))
        case ".ods":
            pd.DataFrame(COLUMNS).to_excel(path, index=False)
            data = damaged_zip(rng, path.read_bytes())
        case ".sav" | ".dta":
            write = pyreadstat.write_sav if path.suffix == ".sav" else pyreadstat.write_dta
            write(pd.DataFrame(COLUMNS), path, variable_value_labels={"y": {1: "Low"}})
            data = damaged_bytes(rng, path.read_bytes())
        case ".arff":
            data = damaged_bytes(rng, ARFF)
        case _:
            text = csv_bytes(COLUMNS, ROWS).decode().replace(",", rng.choice(",,;\t |"))
            data = damaged_bytes(rng, text.encode(rng.choice(["utf-8", "utf-8", "utf-16"])))
    read_file(_written(path, data)).table.to_columns()


def hand_ins(rng, folder):
    path, _ = classes.moodle_class(folder, 2)
    _written(path, damaged_zip(rng, path.read_bytes(), damaged_json))
    outputs(classes.marks_of(path), folder / rng.choice(["marks.csv", "marks.xlsx"]))


def roster(rng, folder):
    source, path = classes.moodle_class(folder, 2)
    if rng.random() < 0.5:
        classes.write_csv(path, CANVAS)
    read = read_roster(_written(path, damaged_bytes(rng, path.read_bytes())), "Week 3")
    if read.column is not None:
        marks = classes.marks_of(source)
        marks.use_roster(read)
        outputs(marks, folder / "marks.xlsx")


def saved_file(rng, folder):
    kind = rng.choice(["work", "hand-in", "lessons", "practice", "version1_lessons"])
    if kind == "work":
        panel, chosen = rng.choice(VIEWS).values
        session = Session(REGISTRY, panel).at(panel, chosen.id)
        data = files.encode(
            work_of(session.with_preset(rng.choice(chosen.presets).id).with_table(TABLE))
        )
    elif kind == "hand-in":
        data = classes.hand_in("7", mean=classes.own_mean("7"), more=classes.RIGHT)
    else:
        saved = msgspec.json.decode(
            rng.choice(sorted(bundled(f"resources/{kind}").iterdir())).read_bytes()
        )
        data = msgspec.json.encode(saved | {"steps": [rng.choice(saved["steps"])]})
    check_file(REGISTRY, _written(folder / "saved.estim", damaged_json(rng, data)), students=1)


TARGETS = {each.__name__: each for each in (formula, view, table, hand_ins, roster, saved_file)}


def attempt(target, seed, folder, patience=PATIENCE_SECONDS):
    """Says "result", "refused" or "stopped". Anything else that happens is a fault."""
    deadline = time.process_time() + patience

    def listen(_fraction, _partial):
        if time.process_time() > deadline:
            raise StoppedError

    try:
        with listening(listen):
            TARGETS[target](random.Random(seed), folder)
    except StoppedError:
        return "stopped"
    except InputError as error:
        message = str(error)
        assert 0 < len(message) <= LONGEST_MESSAGE, message[:200]
        return "refused"
    return "result"
