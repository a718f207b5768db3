"""From a view's state to its script, and to the files that hold it."""

import csv
import io
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from estimgui.formulas.source import Language
from estimgui.model.evaluate import report_of
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.view import Result, View
from estimgui.scripts.script import Script
from estimgui.text.messages import InputError

SUFFIXES: dict[Language, str] = {"python": "py", "r": "R"}


@cache
def _holds_script(package: str) -> bool:
    return find_spec(f"{package}.script") is not None


def has_script(view: View[Any]) -> bool:
    return _holds_script(view.package)


def script_of(
    view: View[Any],
    settings: Settings,
    sample: Sample,
    result: Result,
    language: Language,
    stem: str | None,
) -> Script:
    if not has_script(view):
        panel = import_module(view.package.rpartition(".")[0]).PANEL
        others = ", ".join(
            f"“{each.label}” ({each.id})" for each in panel.views if has_script(each)
        )
        raise InputError(f"This view has no script; in this tab, choose the view {others}.")
    script = Script(language, report_of(view, settings, sample, result).quantities, stem)
    import_module(f"{view.package}.script").write(script, settings, sample, result)
    return script


def script_files(
    view: View[Any], settings: Settings, sample: Sample, result: Result, path: Path
) -> dict[Path, bytes]:
    """The script at `path`, whose suffix gives the language, and any data files beside it."""
    found = [key for key, suffix in SUFFIXES.items() if path.suffix.lower() == f".{suffix.lower()}"]
    if not found:
        raise InputError(f"A script's name must end in .py or .R, which {path.name!r} does not.")
    # With the suffix in their names, the files of one script never replace those of another.
    stem = f"{path.stem}_{SUFFIXES[found[0]]}"
    script = script_of(view, settings, sample, result, found[0], stem)
    files = {path: script.text(view.question).encode()}
    for name, columns in script.files.items():
        rows = np.column_stack(list(columns.values())).tolist()
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows([columns, *rows])
        files[path.with_name(name)] = text.getvalue().encode()
    return files
