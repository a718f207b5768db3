"""The recipes of docs/architecture.md work as they are printed, in a copy of the project."""

import ast
import os
import re
import shutil
import subprocess
import sys
from glob import glob
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(?:python|markdown)\n(.*?)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PLACE = re.compile(r"(?:#|<!--) ([\w/.]+)(?:, in (.+))?(?: -->)?")


def with_entry(source, table, entry):
    """The source, with one more entry at the end of the dictionary or sequence called `table`."""
    module = ast.parse(source)
    (value,) = [
        statement.value
        for statement in module.body
        if re.match(rf"{table}\b", ast.unparse(statement))
    ]
    entries = next(n for n in ast.walk(value) if isinstance(n, ast.Dict | ast.Tuple | ast.List))
    if isinstance(entries, ast.Dict):
        added = ast.parse(f"{{{entry}}}", mode="eval").body
        entries.keys += added.keys
        entries.values += added.values
    else:
        entries.elts += ast.parse(f"[{entry}]", mode="eval").body.elts
    return ast.unparse(module)


@pytest.fixture(scope="module")
def extended_project(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    for folder in ("estimgui", "resources", "tests"):
        shutil.copytree(ROOT / folder, project / folder)
    shutil.copy(ROOT / "pyproject.toml", project)
    for heading, code in BLOCK.findall((ROOT / "docs/architecture.md").read_text("utf-8")):
        name, place = PLACE.fullmatch(heading).groups()
        path = project / name
        assert path.exists() is bool(place), name
        if place == "the imports":
            code += path.read_text("utf-8")
        elif place:
            code = with_entry(path.read_text("utf-8"), place, code)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code, "utf-8")
    return project


def test_the_view_family_statistic_and_optimizer_pass_the_contract(extended_project):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    panel, script = re.search(r"export ESTIMGUI_PANELS=(\w+)\n(.*?)\n```", page, re.DOTALL).groups()
    for command in f"{script} tests/recipe_checks.py".splitlines():
        _, *words = command.split()
        expanded = [
            each for word in words for each in glob(word, root_dir=extended_project) or [word]
        ]
        done = subprocess.run(
            [sys.executable, *expanded],
            cwd=extended_project,
            env={**os.environ, "ESTIMGUI_PANELS": panel, "PYTHONPATH": str(extended_project)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr


def test_every_path_that_the_page_names_exists():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = set(re.findall(r"`([\w.]+/[\w/.]*)`", page)) - {"common/"}
    assert paths
    assert not [p for p in paths if not any((r / p).exists() for r in (ROOT, ROOT / "estimgui"))]
