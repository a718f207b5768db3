"""A step's words as Markdown, for handouts, slides and the editor's preview."""

from estimgui.lessons.number_answers import key_text
from estimgui.lessons.rules import LessonRules
from estimgui.session import schema as s
from estimgui.text.numbers import show
from estimgui.ui.prose.markdown import literal, plain_but_formulas


def _led(lead: str, markdown: str) -> str:
    """A formula on a line of its own stays there."""
    return f"**{lead}**" + ("\n\n" if markdown.startswith("$$") else " ") + markdown


def _option(option: s.Option, with_answers: bool) -> str:
    text, why = plain_but_formulas(option.text), option.feedback * with_answers
    line = f"☑ **{text}**" if with_answers and option.right else f"☐ {text}"
    return f"{line} — {why}" if why else line


def question_markdown(
    rules: LessonRules, step: s.Step, student: str, with_answers: bool, blank: str = ""
) -> list[str]:
    """Paragraphs. Without answers, `blank` is put where a student would write."""
    filled = rules.filled(step, student)
    question = filled.question
    parts = [_led("Question.", question.prompt)] if question else []
    if isinstance(question, s.ChoiceQuestion):
        parts += [_option(option, with_answers) for option in question.options]
    elif isinstance(question, s.Derivation):
        for number, line in enumerate(question.lines, 1):
            parts += [
                _led(f"({number})", line.prompt),
                literal(line.key) if with_answers else blank,
            ]
    elif question and not with_answers:
        parts += [blank] * (4 if isinstance(question, s.TextQuestion) else 1)
    elif isinstance(step.question, s.Measured):
        varies = rules.lesson.is_personal(step) or step.values
        lead = "Answer for these numbers:" if varies else "Answer:"
        right = rules.right_number(step, step.question, student)
        parts.append(_led(lead, key_text(step.question, right, fewest=4)))
    if with_answers and filled.solution:
        parts.append(_led("Solution.", filled.solution))
    if with_answers and isinstance(question, s.TextQuestion):
        parts += [f"☐ {each}" for each in question.checklist]
    return list(filter(None, parts))


def help_markdown(rules: LessonRules, step: s.Step, student: str) -> list[str]:
    """The hints, and the value that each named mistake gives."""
    hints = enumerate(rules.filled(step, student).hints, 1)
    parts = [_led(f"Hint {number}.", hint) for number, hint in hints]
    if isinstance(step.question, s.Measured):
        parts += [
            _led(f"{literal(mistake.name)}: {show(value, 4)}.", mistake.feedback)
            for mistake, value in rules.mistakes(step, step.question, student)
        ]
    return parts
