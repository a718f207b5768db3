import re

import pytest
from msgspec.structs import replace

from estimgui.lessons.listing import listed_lessons
from estimgui.lessons.marking.feedback import feedback_text
from estimgui.lessons.marking.plain_text import plain_text
from estimgui.lessons.slots import SLOT
from estimgui.session import schema as s
from tests.lessons.marking import classes
from tests.lessons.test_homework import BOWL


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (r"Use **this**, *not* `a*b*c` or a*b*c.", "Use this, not a*b*c or a*b*c."),
        (r"It costs $5 or $6, or \$7.", "It costs $5 or $6, or $7."),
        (r"$$\bar x + t\frac{s}{\sqrt{n}}$$", "x̄ + t(s/√n)"),
        (r"$\frac{1}{2n} - \frac{a + b}{c}x$", "1/(2n) − ((a + b)/c)x"),
        (r"$\sqrt{n}x^{2k} e^{-x} \ln y_i^2$", "(√n)x^(2k) e^(−x) ln yᵢ²"),
        (r"$\left(\frac{a}{b}\right)^2 = |-3|$", "(a/b)² = |−3|"),
        (r"$\frac{a}{\frac{b}{c}}$ is **$\hat\theta$**", "a/(b/c) is θ̂"),
        (r"$x^$", "x^"),
        ("Use df$x and df$y.", "Use df$x and df$y."),
    ],
)
def test_plain_text(markdown, expected):
    assert plain_text(markdown) == expected


def test_no_markup_is_left_in_the_practice_kinds():
    for step in (step for each in listed_lessons("practice") for step in each.lesson.steps):
        text = plain_text(SLOT.sub("1", f"{step.text}\n\n{step.solution}"))
        assert not re.search(r"[\\$]|\*\*", text), step.id


def test_feedback_has_no_markup_no_slot_and_the_students_own_words(tmp_path):
    options = (s.Option(r"$1/\sqrt{4}$", True, r"**Yes**, $\sigma^2$."), s.Option("1"))
    goal = s.Condition("loss", "<=", "<<loss / 100>>", label="the loss")
    steps = (
        s.Step("more", "More", BOWL, text="*Why?*", question=s.ChoiceQuestion("$x_1$", options)),
        s.Step("goal", "Goal", BOWL, controls=("rate",), question=s.Challenge("Go.", (goal,))),
        replace(classes.ESSAY, solution=r"$$\mu$$"),
    )
    data = classes.hand_in("a", more=s.Answer(options[0].text, 0), why=s.Answer("*So* $a$"))
    folder = classes.folder_of(tmp_path, {"a.estim": data})
    marks = classes.marks_of(folder, replace(classes.LESSON, steps=steps))
    text = feedback_text(marks, marks.students[0])
    assert "Your answer: 1/√4" in text and "Feedback: Yes, σ²." in text
    assert re.search(r"Expected answer: the loss ≤ [\d.]+\n", text)
    assert re.findall(r"[$*\\<].*", text) == ["*So* $a$"]
