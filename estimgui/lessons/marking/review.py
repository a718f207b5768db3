"""A mistake that a class made, as a step for the next lecture."""

from msgspec.structs import replace

from estimgui.session import schema as s


def review_step(step: s.Step, name: str, times: int, students: int) -> s.Step:
    """The class tries the question again; the solution then opens with the mistake."""
    mistakes = step.question.mistakes if isinstance(step.question, s.Measured) else ()
    told = [
        f"This mistake gives <<{each.formula}>>. {each.feedback}".strip()
        for each in mistakes
        if each.name == name
    ]
    count = f"**{times} of {students}** students made the same mistake in this question."
    return replace(
        step,
        title=name[: s.LONGEST_LINE],
        text="\n\n".join(filter(None, [count, step.text]))[: s.LONGEST_PROSE],
        solution="\n\n".join(filter(None, [*told[:1], step.solution]))[: s.LONGEST_PROSE],
        personal=False,
    )
