import json
import os
from pathlib import Path

import pytest

from estimgui.session import scenes
from estimgui.session import schema as s
from tests.lessons.marking.classes import RIGHT, WRONG, folder_of, hand_in, marked, marks_of, run

FULL = hand_in("ada", 1, more=RIGHT)


@pytest.mark.parametrize(
    ("counted", "other", "data"),
    [
        ("a.estim", "b.estim", hand_in("ada", 2)),
        ("ada/a.estim", "bo/a.estim", hand_in("ADA", 2, more=WRONG, mean=s.Answer("1"))),
        ("a.estim", "Cy (late)/a.estim", hand_in("ada", 2, more=WRONG)),
        ("a.estim", "b.estim", hand_in("ada", 1, more=WRONG)),
    ],
    ids=["later but empty", "outside her folder", "in another's folder", "equal times"],
)
def test_a_second_file_is_flagged_on_the_row_that_counts(tmp_path, counted, other, data):
    rows = marked(folder_of(tmp_path, {counted: FULL, other: data, "c.estim": hand_in("cy")}))
    assert rows[counted][0] == "1" and rows[counted][1].startswith("Conflict")
    assert other in rows[counted][1] and rows[other][0] == ""


def test_of_equally_full_files_the_later_counts_even_if_it_is_worse(tmp_path):
    later = hand_in("ada", 2, more=WRONG)
    assert marked(folder_of(tmp_path, {"a.estim": FULL, "b.estim": later}))["b.estim"][0] == "0"


def test_a_later_file_that_cannot_be_judged_is_flagged(tmp_path, monkeypatch):
    later = json.loads(hand_in("ada", 2, more=WRONG))
    later["scenes"] = {"mean": later["lesson"]["steps"][0]["scene"] | {"sample": {"x": [1]}}}
    monkeypatch.setattr(scenes, "seed_gives_another_sample", lambda _, scene: bool(scene.sample))
    rows = marked(folder_of(tmp_path, {"a.estim": FULL, "b.estim": json.dumps(later).encode()}))
    assert "b.estim" in rows["a.estim"][1] and "cannot be made again" in rows["b.estim"][1]


def test_the_choice_holds_for_the_command_line_and_a_new_file_is_flagged(tmp_path):
    folder = folder_of(tmp_path, {"a.estim": FULL, "b.estim": hand_in("ada", 2)})
    marks = marks_of(folder)
    marks.choose(marks.students[0], marks.students[0].files[1])
    assert marked(folder) == {
        "b.estim": ("0", "You chose this file instead of a.estim."),
        "a.estim": ("", "It is a duplicate: b.estim counts."),
    }
    (folder / "c.estim").write_bytes(hand_in("ada", 3, more=RIGHT))
    assert marked(folder)["b.estim"][1].startswith("Conflict")


def test_decisions_that_cannot_be_read_are_not_ignored(tmp_path, capsys):
    path = marks_of(folder := folder_of(tmp_path, {"a.estim": FULL})).decisions_path
    path.write_text("{")
    assert run(folder) == 2 and path.read_text() == "{"
    assert path.name in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="Making a link needs a privilege.")
def test_links_are_followed_without_looping(tmp_path):
    folder = folder_of(tmp_path, {"real/a.estim": FULL})
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/b.estim").write_bytes(hand_in("bo", more=RIGHT))
    links = {"linked": "elsewhere", "real/loop": "in", "again": "in/real", "up": ".", "gone": "no"}
    for name, target in links.items():
        (folder / name).symlink_to(tmp_path / target)
    rows = marked(folder)
    assert "broken link" in rows.pop("gone")[1]
    assert rows == {"real/a.estim": ("1", ""), "linked/b.estim": ("1", "")}


def test_a_folder_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    def iterdir(path, original=Path.iterdir):
        if path.name == "shut":
            raise PermissionError(13, "Permission denied")
        return original(path)

    monkeypatch.setattr(Path, "iterdir", iterdir)  # Permissions do not stop an administrator.
    rows = marked(folder_of(tmp_path, {"a.estim": FULL, "shut/b.estim": hand_in("bo")}))
    assert "cannot be read" in rows["shut/"][1]
