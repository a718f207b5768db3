"""A seed's samples never change. See `released/fingerprint.py` for how to add a view."""

import re
from pathlib import Path

import pytest

import estimgui
from estimgui.lessons.rules import LessonRules
from estimgui.panels import REGISTRY
from estimgui.session import files
from tests.catalogue import VIEWS
from tests.panels.presets import traced_preset
from tests.panels.released import fingerprint, records

WHY = (
    "Hand-ins and lessons hold a seed, not a sample, and marking draws the sample again. If a "
    "stream's name or numbers change, correct answers are marked wrong with no warning. "
    "Restore the stream; do not edit the fingerprint."
)
CASES = [
    pytest.param(view, case, id=f"{panel}-{view.id}-{name}")
    for panel, view in (each.values for each in VIEWS)
    for name, case in records.read(fingerprint.path_of(panel, view)).items()
]


@pytest.mark.parametrize(("view", "case"), CASES)
def test_a_seed_gives_the_sample_that_it_always_gave(view, case):
    for index, (seed, frozen) in enumerate(case["seeds"].items()):
        output, streams = fingerprint.traced(view, fingerprint.settings_of(view, case, int(seed)))
        if index == 0:  # Another seed may need other blocks.
            lost = set(case["streams"]) - set(streams)
            assert not lost, f"The streams {lost} are no longer read. {WHY}"
        numbers = fingerprint.numbers_of(output)
        assert {name: numbers.get(name) for name in frozen} == records.about(frozen), WHY


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_every_stream_that_a_preset_reads_has_a_fingerprint(panel, view):
    cases = records.read(fingerprint.path_of(panel, view)).values()
    frozen = {fingerprint.kind_of(stream) for case in cases for stream in case["streams"]}
    read = {
        fingerprint.kind_of(stream)
        for preset in view.presets
        for stream in traced_preset(panel, view.id, preset.id)[1]
    }
    assert read <= frozen, (
        f"If the streams {read - frozen} are new, run "
        f"`python -m tests.panels.released.fingerprint {panel}`. {WHY}"
    )


def test_random_numbers_come_only_from_named_streams():
    package = Path(estimgui.__file__).parent
    other_source = re.compile(r"\b(np|numpy)\.random\b|^(import|from) random\b|\.rvs\(", re.M)
    found = {
        path.relative_to(package).as_posix()
        for folder in ("panels", "model", "scene", "stats")
        for path in (package / folder).rglob("*.py")
        if path.name != "script.py"  # It holds the text of a program that runs outside the app.
        if other_source.search(path.read_text(encoding="utf-8"))
    }
    assert found == {"stats/resampling/indices.py"}, "Use stats/sampling/draws.py."


@pytest.mark.parametrize(
    ("student", "seed"),
    [
        ("s1234567", 654750356823869),
        ("Ｓ１２３４５６７", 654750356823869),
        ("Ada Lovelace", 44341499672763),
        (" ADA  lovelace", 44341499672763),
        ("Çağrı Weiß", 702328362855930),
        ("", 4),
    ],
)
def test_a_student_has_the_personal_seed_of_version_1(student, seed):
    lesson = files.read(Path(__file__).parents[1] / "session" / "version1" / "lesson.estim")
    assert LessonRules(REGISTRY, lesson).start(lesson.steps[0], student).settings.seed == seed, WHY
