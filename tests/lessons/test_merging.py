from msgspec.structs import replace

from estimgui.lessons.merging import merged
from estimgui.session import schema as s
from tests.lessons.test_homework import LESSON

EMPTY = s.HandIn(format="estimgui", version=s.VERSION, lesson=LESSON)


def progress(*revealed, **texts):
    answers = {step: s.Answer(text) for step, text in texts.items()}
    return replace(EMPTY, answers=answers, revealed=revealed)


def test_the_answer_that_was_checked_first_stands():
    mine, theirs = progress("mean", "more", mean="2", more="Wider"), progress("mean", mean="1")
    assert merged(EMPTY, mine, theirs) == progress("mean", "more", mean="1", more="Wider")


def test_two_essays_are_both_kept_and_neither_is_repeated():
    both = merged(EMPTY, progress(why="a"), progress(why="a cat"))
    assert merged(progress(why="a"), progress(why="ab"), both) == progress(why="a cat\n\nab")


def test_starting_again_clears_only_what_that_window_had():
    base, theirs = progress("mean", mean="1"), progress("mean", mean="1", why="New")
    assert merged(base, EMPTY, theirs) == progress(why="New")
