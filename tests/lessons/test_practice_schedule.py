from dataclasses import replace

from msgspec import structs

from estimgui.lessons.practice.kinds import listed_kinds
from estimgui.lessons.practice.schedule import PracticeLog, Try, mastery, next_kind

MODEL = next(iter(listed_kinds().values()))
KINDS = [replace(MODEL, step=structs.replace(MODEL.step, id=name)) for name in "abcdefgh"]


def test_a_kind_that_goes_wrong_comes_back_sooner():
    tries = []
    for turn in range(60):
        kind = next_kind(KINDS, tries, turn, turn).id
        tries.append(Try(kind, {"a": "wrong", "b": "right_after_hint"}.get(kind, "right"), turn))
    order = "".join(each.kind for each in tries)
    assert order.count("a") > order.count("b") > max(map(order.count, "cdefgh"))
    assert set(order) == set("abcdefgh") and not any(k * 2 in order for k in "abcdefgh")


def test_two_windows_add_to_one_record(tmp_path):
    one, other = PracticeLog(tmp_path), PracticeLog(tmp_path)
    (tmp_path / "damaged.json").write_text("[{")
    for log, kind in zip([one, other] * 3, "aaabbb", strict=True):
        log.record(kind, "right")
    one.record("b", "wrong")
    (topic,) = mastery(KINDS, PracticeLog(tmp_path).tries())
    assert (topic.kinds, topic.tried, topic.mastered, topic.share) == (8, 2, 1, 1 / 8)


def test_a_student_who_is_always_wrong_still_meets_every_kind():
    tries = []
    for turn in range(24):
        tries.append(Try(next_kind(KINDS, tries, turn, turn).id, "wrong", turn))
    assert {each.kind for each in tries} == set("abcdefgh")
