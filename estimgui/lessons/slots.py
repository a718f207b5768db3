"""Slots such as `<<mean(x):.2f>>`, in a step's text and in the settings that it feeds."""

import math
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from msgspec.structs import replace

from estimgui.formulas.errors import shortened
from estimgui.lessons.scope import Computed, Scope
from estimgui.session import schema as s
from estimgui.text.dollar_math import DOLLAR_MATH
from estimgui.text.messages import InputError

SLOT = re.compile(
    r"<<(?P<formula>[^\s<][^\n]{0,999}?)"
    r"(?::(?:(?P<digits>[1-9])|\.(?P<decimals>\d)(?P<unit>[f%]))?(?P<brackets>\(\))?)?(?<!\s)>>"
)
MATH = re.compile(rf"(?<!\\)(?:{DOLLAR_MATH})")
_DIGITS = 4
_EXACT_DIGITS = 7
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def _digits(value: float, slot: re.Match[str]) -> str:
    """Halves round up, as by hand: 2.675 is 2.68, whatever binary makes of it."""
    exact = Decimal(f"{value:.12g}") * (100 if slot["unit"] == "%" else 1)
    if slot["decimals"]:
        places = int(slot["decimals"])
    else:
        exact = exact.normalize() if abs(value) > 1e-13 else Decimal(0)
        digits = int(slot["digits"] or _DIGITS)
        if len(exact.as_tuple().digits) <= (digits if slot["digits"] else _EXACT_DIGITS):
            return f"{exact:f}"
        places = max(0, digits - 1 - exact.adjusted())
    rounded = _ROUNDING.quantize(exact, Decimal(1).scaleb(-places))
    return f"{rounded if rounded else abs(rounded):f}"


def _written(value: Computed, slot: re.Match[str], in_math: bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(_written(each, slot, in_math) for each in value)
    if not math.isfinite(value):
        raise InputError("It is undefined in this scene.")
    text = _digits(value, slot) + ("\\%" if in_math else "%") * (slot["unit"] == "%")
    text = f"({text})" if slot["brackets"] and text.startswith("-") else text
    return text if in_math else text.replace("-", "−")


def fill(text: str, scope: Scope | Callable[[], Scope], problems: list[str] | None = None) -> str:
    """A slot that cannot be filled stays as it is, and `problems` gets the reason."""
    if "<<" not in text:
        return text
    formulas = [match.span() for match in MATH.finditer(text)]

    def written(slot: re.Match[str]) -> str:
        try:
            value = (scope() if callable(scope) else scope).value(slot["formula"])
            return _written(value, slot, any(a < slot.start() < b for a, b in formulas))
        except InputError as error:
            if problems is not None:
                problems.append(f"The slot {shortened(slot[0])} cannot be filled. {error}")
            return slot[0]

    return SLOT.sub(written, text)


def filled_value(value: Any, scope: Scope) -> Any:
    """Text that is just one slot becomes its number or list, with every digit."""
    if isinstance(value, Mapping):
        return filled_settings(value, scope)
    if isinstance(value, list | tuple):
        return [filled_value(each, scope) for each in value]
    if not isinstance(value, str):
        return value
    if (slot := SLOT.match(value)) and slot[0] == value:
        found = scope.value(slot["formula"])
        return int(found) if isinstance(found, float) and found.is_integer() else found
    return SLOT.sub(lambda slot: _written(scope.value(slot["formula"]), slot, True), value)


def filled_settings(settings: Mapping[str, Any], scope: Scope) -> dict[str, Any]:
    return {key: filled_value(value, scope) for key, value in settings.items()}


def filled_step(
    step: s.Step, opening: Scope, answered: Callable[[], Scope], problems: list[str] | None
) -> s.Step:
    """What is read before answering is filled from `opening`, and the rest from `answered`."""

    def before(text: str) -> str:
        return fill(text, opening, problems)

    def after(text: str) -> str:
        return fill(text, answered, problems)

    def explained(mistakes: s.Mistakes) -> s.Mistakes:
        return tuple(replace(each, feedback=after(each.feedback)) for each in mistakes)

    match question := step.question:
        case s.ChoiceQuestion(options=options):
            options = tuple(s.Option(before(o.text), o.right, after(o.feedback)) for o in options)
            question = replace(question, options=options)
        case s.NumberQuestion() | s.GuessQuestion():
            question = replace(question, mistakes=explained(question.mistakes))
        case s.Derivation(lines=lines):
            lines = tuple(
                replace(line, prompt=before(line.prompt), mistakes=explained(line.mistakes))
                for line in lines
            )
            question = replace(question, lines=lines)
        case s.TextQuestion():
            question = replace(question, checklist=tuple(map(after, question.checklist)))
    return replace(
        step,
        title=before(step.title),
        text=before(step.text),
        hints=tuple(map(before, step.hints)),
        solution=after(step.solution),
        notes=after(step.notes),
        question=question and replace(question, prompt=before(question.prompt)),
    )
