"""Whether one student's variant of a step can be answered, and is marked as its words say."""

import math
import re
from collections.abc import Iterator

from estimgui.lessons.derivations import is_equivalent
from estimgui.lessons.goals import target
from estimgui.lessons.lint.warning import LintWarning
from estimgui.lessons.number_answers import margin_of
from estimgui.lessons.rules import LessonRules, free_settings
from estimgui.session import schema as s
from estimgui.text.messages import InputError
from estimgui.text.numbers import show
from estimgui.text.typed_numbers import typed_number

_NUMBER = re.compile(r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+|%)?")
_ASKS_FOR_LIMITED = re.compile(
    r"\b(?:what is|find|calculate|compute|work out|estimate) (?:the|its|their) (?:[\w-]+ )?"
    r"(probability|proportion|variance|standard (?:error|deviation)|mean squared error)\b",
    re.IGNORECASE,
)


def numbers_in(text: str) -> list[float]:
    found = (typed_number(each.replace(",", "")) for each in _NUMBER.findall(text))
    return [each for each in found if each is not None]


def _number_warnings(
    rules: LessonRules, step: s.Step, question: s.Measured, student: str
) -> Iterator[LintWarning]:
    key, scope = rules.right_number(step, question, student), rules.answered_scope(step, student)
    low, high = question.lowest, question.highest
    if (low is not None and key < low) or (high is not None and key > high):
        yield LintWarning("key_refused", f"The answer {show(key)} is outside the allowed range.")
    if low is None and high is None and (asked := _ASKS_FOR_LIMITED.search(question.prompt)):
        text = f"An impossible {asked[1].lower()} is accepted; give the lowest possible answer."
        yield LintWarning("impossible_accepted", text)
    for mistake in question.mistakes:
        try:
            value = scope.number(mistake.formula)
        except InputError as error:
            text = f"The mistake “{mistake.name}” has no value. {error}"
            yield LintWarning("mistake_undefined", text, mistake.name)
            continue
        margin = max(margin_of(question, key), margin_of(question, value))
        if abs(value - key) <= 2 * margin + 1e-9 * abs(key):
            text = (
                f"The mistake “{mistake.name}” gives {show(value, 4)}, within twice the tolerance "
                f"of the answer {show(key, 4)}; add a condition, or lower the tolerance."
            )
            yield LintWarning("mistake_like_key", text, mistake.name)


def _challenge_warnings(
    rules: LessonRules, step: s.Step, challenge: s.Challenge, student: str
) -> Iterator[LintWarning]:
    start, goals = rules.start(step, student), challenge.conditions
    if not rules.shortfalls(step, goals, student, start):
        yield LintWarning("solved_at_start", "The challenge is already solved when it opens.")
    free = free_settings(step, start.settings)
    if locked := [key for key in challenge.solved_by or step.reveal if key not in free]:
        text = f"The stored solution changes {locked[0]!r}, which is not a control of this step."
        yield LintWarning("unsolvable", text)
    elif not (challenge.solved_by or step.reveal):
        yield LintWarning("unsolvable", "The challenge has no stored solution; add one.")
    elif missed := rules.shortfalls(step, goals, student, rules.solved(step, challenge, student)):
        yield LintWarning("unsolvable", f"The stored solution does not meet the goal. {missed[0]}")
    stated = numbers_in(challenge.prompt)
    for goal in goals:
        if not (goal.label or goal.feedback):
            text = f"The goal for {goal.quantity!r} has no words of its own; give it a label."
            yield LintWarning("goal_unworded", text, goal.quantity)
        if isinstance(wanted := target(goal, rules.scope(step, student)), str):
            continue
        near = [each for each in stated if math.isclose(each, wanted, rel_tol=0.3)]
        if near and not any(math.isclose(each, wanted, rel_tol=1e-3) for each in near):
            text = f"The question says {near[0]:g}, but the goal is {wanted:g}; make them equal."
            yield LintWarning("goal_differs", text, goal.quantity)


def answer_warnings(rules: LessonRules, step: s.Step, student: str) -> Iterator[LintWarning]:
    problems: list[str] = []
    filled = rules.filled(step, student, problems)
    yield from (LintWarning("slot_unfilled", each, each.partition(">>")[0]) for each in problems)
    match question := filled.question:
        case s.NumberQuestion() | s.GuessQuestion():
            yield from _number_warnings(rules, step, question, student)
        case s.Challenge():
            yield from _challenge_warnings(rules, step, question, student)
        case s.ChoiceQuestion(options=options) if len({o.text for o in options}) < len(options):
            yield LintWarning("options_alike", "Two of the options read the same; add a condition.")
        case s.Derivation(lines=lines):
            scope = rules.scope(step, student)
            for line in lines:
                for each in line.mistakes:
                    if is_equivalent(each.formula, line.key, question, line, scope):
                        text = f"The mistake “{each.name}” is equivalent to the right formula."
                        yield LintWarning("mistake_like_key", text, each.name)
