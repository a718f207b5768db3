"""The example data sets: those that ship with the app, and those that an administrator adds."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from estimgui.bundled import bundled, site_folder
from estimgui.tables.options import SUFFIXES, ReadOptions
from estimgui.tables.table import Table
from estimgui.text.messages import InputError


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    credit: str
    licence: str
    path: Path


def examples() -> Mapping[str, Example]:
    return _catalogue(site_folder())


def is_shipped(id: str) -> bool:
    return examples()[id].path.parent == bundled("resources/data")


def load_example(id: str) -> Table:
    if id not in (known := examples()):
        raise InputError(f"There is no example {id!r}; choose from {', '.join(known)}.")
    return _load(id, known[id])


@cache
def _load(id: str, example: Example) -> Table:
    from estimgui.tables.reader import read_file

    # Guessing the encoding takes longer than the rest of the reading.
    read = read_file(example.path, ReadOptions(encoding="utf-8" if is_shipped(id) else None))
    return replace(read.table, name=example.title)


@cache
def _catalogue(site: Path) -> dict[str, Example]:
    folder = bundled("resources/data")
    entries = tomllib.loads((folder / "examples.toml").read_text(encoding="utf-8"))
    found = {id: Example(**entry, path=folder / f"{id}.csv") for id, entry in entries.items()}
    for path in sorted(site.glob("data/[!.~]*")):
        if path.suffix.lower() in SUFFIXES:
            # Presets rely on the shipped data, so a site's file never replaces one.
            id = path.name if path.stem in found else path.stem
            title = path.stem.replace("_", " ")
            found[id] = Example(title, "Added for your course.", path.name, "Not stated", path)
    return found
