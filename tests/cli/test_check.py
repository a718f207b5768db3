import json
from pathlib import Path

import pytest

from estimgui.bundled import bundled
from estimgui.cli.main import main

FROZEN = Path(__file__).parents[1] / "session/version1"
COURSE = sorted(bundled("resources/version1_lessons").iterdir())


@pytest.mark.parametrize("path", [*sorted(FROZEN.iterdir()), *COURSE], ids=lambda path: path.stem)
def test_sound_files_have_no_faults(path, capsys):
    status, out = main(["check", str(path), "--students", "2"]), capsys.readouterr().out
    assert status == 0 or (status == 1 and "can be taken and marked" in out.splitlines()[0]), out


def test_every_fault_of_a_lesson_is_listed(tmp_path, capsys):
    scene = {"panel": "bayes", "view": "posterior", "settings": {}}
    steps = [
        {"id": "a", "title": "", "scene": scene | {"settings": {"bad1": 1}}},
        {"id": "b", "title": "", "scene": scene, "controls": ["bad2"], "covered": ["bad3"]},
        {"id": "b", "title": "", "scene": scene, "shown": ["bad4"]},
    ]
    lesson = {"format": "estimgui", "version": 2, "kind": "lesson", "id": "x", "title": ""}
    (path := tmp_path / "a.estim").write_text(json.dumps(lesson | {"steps": steps}))
    assert main(["check", str(path)]) == 1
    lines = capsys.readouterr().out.splitlines()
    expected = [(1, "bad1"), (2, "bad2"), (2, "bad3"), (3, "bad4"), (3, "id 'b'")]
    for line, (step, name) in zip(lines, expected, strict=True):
        assert line.startswith(f"Step {step}: ") and name in line


def test_work_that_opens_in_part_fails(tmp_path, capsys):
    saved = json.loads((FROZEN / "work.estim").read_bytes()) | {"novel": 1}
    (path := tmp_path / "a.estim").write_text(json.dumps(saved))
    assert main(["check", str(path)]) == 1
    assert capsys.readouterr().out == "The field 'novel' was left out.\n"


def test_an_unreadable_file_gets_one_sentence(tmp_path, capsys):
    assert main(["check", str(tmp_path / "absent.estim")]) == 2
    out, error = capsys.readouterr()
    assert not out and error.startswith("Cannot check absent.estim") and error.count("\n") == 1
