import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import estimgui
from estimgui.cli.main import main
from estimgui.lessons.attempt import Attempt
from estimgui.lessons.marking.judging import open_lesson
from estimgui.lessons.marking.marks import mark_hand_ins
from estimgui.lessons.marking.sheets import by_student
from estimgui.lessons.rules import LessonRules
from estimgui.model.evaluate import evaluate
from estimgui.panels import REGISTRY
from estimgui.session import commands, files
from estimgui.session.schema import HandIn, Lesson
from estimgui.session.state import Session
from estimgui.session.work import opened_work, work_of
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from tests.catalogue import PANELS, PRESETS

FROZEN = Path(__file__).with_name("version1")
TABLE = Table.from_columns({"=a b": [1, 2, None, 4.5, 7], "<b>y</b>": [2, 1, 5, "n/a", 9.25]}, "T")


def numbers(session):
    return evaluate(session.view, session.settings, session.table).quantities


def opened(data):
    work = opened_work(REGISTRY, files.parse(data))
    assert work.is_whole
    return work.session


def reopened(session):
    return opened(files.encode(work_of(session)))


@pytest.mark.parametrize("panel", PANELS)
def test_every_preset_reopens_with_equal_numbers(panel):
    views = REGISTRY.panel(panel).views
    for turn in range(max(len(view.presets) for view in views)):
        chosen = [view for view in views if turn < len(view.presets)]
        session = Session(REGISTRY, panel)
        for view in chosen:
            session = session.with_preset(view.presets[turn].id)
        again = reopened(session)
        assert (again.place, again.changed) == (session.place, session.changed)
        for view in chosen:
            assert numbers(again.at(panel, view.id)) == numbers(session.at(panel, view.id))


def test_a_table_and_edited_points_are_in_the_file():
    session = Session(REGISTRY, "bootstrap").with_table(TABLE)
    again = reopened(session)
    assert again.table.to_columns() == TABLE.to_columns()
    assert numbers(again) == numbers(session)


def test_the_saved_sample_wins_if_the_seed_no_longer_gives_it():
    session = Session(REGISTRY, "bootstrap")
    session = session.with_settings(session.settings.changed({"source": "simulated"}))
    saved = json.loads(files.encode(work_of(session)))
    scene = next(s for s in saved["scenes"] if s["panel"] == "bootstrap" and "sample" in s)
    scene["sample"] = {name: [1.0, 2.0, 6.0] for name in scene["sample"]}
    session = opened(json.dumps(saved).encode())
    assert numbers(session.at("bootstrap", scene["view"]))["estimate"] == 3


def test_work_on_an_administrators_data_set_opens_elsewhere(tmp_path, monkeypatch):
    (tmp_path / "site/data").mkdir(parents=True)
    (tmp_path / "site/data/ours.csv").write_text("x\n1\n2\n6\n")
    session = Session(REGISTRY, "bootstrap")
    ours = session.settings.changed({"source": "example", "example": "ours"})
    data = files.encode(work_of(session.with_settings(ours)))
    monkeypatch.setenv("ESTIMGUI_SITE", str(tmp_path / "elsewhere"))
    assert numbers(opened(data))["estimate"] == 3


def test_frozen_version_1_work_opens_whole():
    session = opened((FROZEN / "work.estim").read_bytes())
    assert session.panel == "bayes"
    assert numbers(session)["posterior_mean"] == pytest.approx((3 + 14) / (3 + 5 + 60))
    assert numbers(session.at("bootstrap"))["estimate"] == pytest.approx((3 + 5 + 7 + 18) / 4)
    saved = json.loads((FROZEN / "work.estim").read_bytes())
    for scene in saved["scenes"]:
        now = session.at(scene["panel"], scene["view"]).settings.plain()
        assert {key: now[key] for key in scene["settings"]} == scene["settings"]


def test_a_frozen_version_1_hand_in_is_marked_against_its_lesson():
    marks = mark_hand_ins(open_lesson(REGISTRY, FROZEN / "lesson.estim"), FROZEN)
    assert by_student(marks)[1][0][:5] == ["s1", "handin.estim", 3, 4, ""]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "damaged"),
        (b"\xff\xfe{", "damaged"),
        (b'{"format": "estimgui", "version": 1, "kind": "work"', "damaged"),
        (b'{"format": "estimgui", "version": 3, "kind": "hologram"}', "newer"),
        (b'{"format": "other", "version": 1}', "not saved by estimgui"),
        (b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "nested too deeply"),
    ],
    ids=["empty", "binary", "cut short", "newer", "foreign", "deep"],
)
def test_a_bad_file_is_refused_with_the_reason(data, reason):
    with pytest.raises(InputError, match=reason):
        files.decode(data)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.estim").open("wb") as file:
        file.truncate(files.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="limit"):
        files.read(tmp_path / "big.estim")


def places(node, path=()):
    yield path
    items = (
        node.items()
        if isinstance(node, dict)
        else enumerate(node[:3] if isinstance(node, list) else [])
    )
    for key, child in items:
        yield from places(child, (*path, key))


JUNK = st.sampled_from(
    [
        None,
        True,
        -1,
        0,
        10**400,
        1e308,
        "",
        "x",
        "9" * 5000,
        [],
        [[]],
        [None],
        {},
        {"a": 1},
        {"a": [[1]]},
    ]
)


@pytest.mark.parametrize("name", ["work", "lesson", "handin"])
@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.data())
def test_a_file_with_one_wrong_value_opens_or_is_refused(name, data):
    saved = json.loads((FROZEN / f"{name}.estim").read_bytes())
    if name == "work":
        saved["scenes"] = [data.draw(st.sampled_from(saved["scenes"]))]
    *path, last = data.draw(st.sampled_from(list(places(saved))[1:]))
    node = saved
    for key in path:
        node = node[key]
    node[last] = data.draw(JUNK)
    try:
        document = files.decode(json.dumps(saved).encode())
        if isinstance(document, Lesson):
            assert isinstance(LessonRules(REGISTRY, document).faults(), list)
        elif isinstance(document, HandIn):
            assert Attempt(LessonRules(REGISTRY, document.lesson), earlier=document).index < 99
        else:
            assert numbers(opened_work(REGISTRY, files.parse(json.dumps(saved).encode())).session)
    except InputError as error:
        assert str(error).endswith(".")


def run_command(command, capsys):
    assert main([*shlex.split(command)[1:], "--json"]) == 0
    return json.loads(capsys.readouterr().out)["quantities"]


@pytest.mark.parametrize(("panel", "view", "preset"), PRESETS)
def test_copy_as_command_reproduces_the_numbers(panel, view, preset, capsys):
    session = Session(REGISTRY, panel).with_preset(preset.id)
    assert run_command(commands.command(session), capsys) == numbers(session)


@pytest.mark.parametrize("panel", ["scoreboard", "ols", "bootstrap"])
def test_recipes_carry_a_short_table_with_them(panel, capsys):
    session = Session(REGISTRY, panel).with_table(TABLE)
    session = session.at(panel, REGISTRY.panel(panel).data_views()[0].id)
    assert run_command(commands.command(session), capsys) == numbers(session)
    scope = {}
    exec(commands.python(session), scope)
    assert scope["result"].quantities == numbers(session)
    assert scope["estimgui"] is estimgui
