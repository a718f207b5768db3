"""The launcher, in a scratch folder. Nothing is downloaded: pip's part is played by a stand-in."""

import importlib.util
import shutil
import sys
import venv
from functools import partial
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = """
import pathlib, sys
site = pathlib.Path(__file__).parents[1]
pathlib.Path("installs").open("a").write(" ".join(sys.argv[1:]) + "\\n")
if pathlib.Path("complaint").exists():
    sys.exit(pathlib.Path("complaint").read_text())
(site / "library").mkdir(exist_ok=True)
(site / "library/__init__.py").touch()
"""


def site_packages(folder):
    return next(folder.rglob("site-packages"))


def create_with_stand_in(create, folder, symlinks, with_pip):
    create(folder, symlinks=symlinks)
    (pip := site_packages(folder) / "pip").mkdir()
    (pip / "__main__.py").write_text(PIP)


@pytest.fixture
def launch(tmp_path, monkeypatch):
    for name in ("launch.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("launch", tmp_path / "launch.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(venv, "create", partial(create_with_stand_in, venv.create))
    return module


def installs(launch):
    return (launch.ROOT / "installs").read_text().splitlines()


def test_it_installs_the_pins_once_and_again_when_they_change(launch):
    for extras in ("[dev]", "", "[dev]"):
        launch.set_up(extras)
    assert installs(launch) == ["install --quiet -c constraints.txt -e .[dev]"]
    (launch.VENV / "kept").touch()
    (launch.ROOT / "constraints.txt").write_text("numpy==2.0.2")
    launch.set_up("")
    assert len(installs(launch)) == 2 and (launch.VENV / "kept").exists()


@pytest.mark.parametrize("damage", ["no python", "no pip", "no library", "another python"])
def test_a_damaged_environment_is_made_again(launch, damage):
    launch.set_up("")
    (launch.VENV / "old").touch()
    site = site_packages(launch.VENV)
    if damage == "no python":
        launch.PYTHON.unlink()
    elif damage == "another python":
        (site / "version.pth").write_text("import sys; sys.version_info = (3, 15, 0)")
    else:
        shutil.rmtree(site / damage.removeprefix("no "))
    launch.set_up("")
    assert len(installs(launch)) == 2 and not (launch.VENV / "old").exists()
    assert launch.is_sound()


@pytest.mark.skipif(sys.platform == "win32", reason="Links need special rights on Windows.")
def test_a_folder_that_is_linked_as_the_environment_is_not_emptied(launch):
    (elsewhere := launch.ROOT / "elsewhere").mkdir()
    (elsewhere / "kept").touch()
    launch.VENV.symlink_to(elsewhere)
    launch.set_up("")
    assert (elsewhere / "kept").exists() and launch.is_sound()


@pytest.mark.parametrize("minor", [10, 15])
def test_an_unsupported_python_is_named_before_anything_is_made(launch, monkeypatch, minor):
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as refusal:
        patch.setattr(sys, "version_info", (3, minor, 0))
        launch.main()
    assert f"This is Python 3.{minor}," in str(refusal.value)
    assert not launch.VENV.exists()


@pytest.mark.parametrize(
    ("complaint", "cause"),
    [
        ("Retrying after NewConnectionError\nERROR: No matching distribution found", "network"),
        ("ERROR: No matching distribution found for numpy==2.4.6", "no suitable version"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("error: metadata-generation-failed", "printed above"),
    ],
)
def test_a_failure_names_its_cause_and_is_tried_again(launch, complaint, cause):
    (launch.ROOT / "complaint").write_text(complaint)
    with pytest.raises(SystemExit) as failure:
        launch.set_up("")
    message = str(failure.value)
    assert complaint in message and cause in message
    assert ("network" in message) is (cause == "network")
    (launch.ROOT / "complaint").unlink()
    launch.set_up("")
    assert len(installs(launch)) == 2
