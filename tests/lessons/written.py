"""A lesson of one step, from plain JSON."""

import msgspec

from estimgui.lessons.rules import LessonRules, sound_rules
from estimgui.lessons.student_copy import for_students
from estimgui.panels import REGISTRY
from estimgui.session import schema as s

BOOTSTRAP = {"panel": "bootstrap", "view": "resample", "settings": {}}
DESCENT = {"panel": "descent", "view": "steps", "settings": {}}
VARIANCE = {
    "hide_answer": True,
    "values": [
        {"kind": "range", "name": "n", "low": 4, "high": 6},
        {"kind": "range", "name": "x", "low": 1, "high": 12, "count": "n"},
        {"kind": "formula", "name": "squares", "formula": "sum((x - mean(x))^2)"},
    ],
    "requires": ["sd(x) > 2"],
    "feeds": {"typed": {"x": "<<x>>"}},
    "hints": ["The mean is <<estimate>>."],
    "solution": "Secret: <<answer>>",
    "notes": "Secret",
    "question": {
        "kind": "number",
        "prompt": "Find the variance of <<x>>.",
        "key": "squares / (n - 1)",
        "lowest": 0,
        "mistakes": [{"name": "By n", "formula": "squares / n", "feedback": "Use <<n - 1>>."}],
    },
}


def student_copy(lesson):
    return for_students(LessonRules(REGISTRY, lesson))


def written(step, **lesson):
    steps = [{"id": "a", "title": "A", "scene": BOOTSTRAP} | step]
    plain = {"format": "estimgui", "version": 2, "kind": "lesson", "id": "x", "title": "X"}
    rules = sound_rules(REGISTRY, msgspec.convert(plain | {"steps": steps} | lesson, s.Lesson))
    return rules, rules.lesson.steps[0]
