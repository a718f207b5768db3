"""Judging a typed number that was saved, when its writer can no longer be asked what it means."""

import math
import re

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.expression import parse
from estimgui.formulas.operations import CONDITIONS
from estimgui.formulas.tree import is_call, walk
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.session import schema as s
from estimgui.text.messages import InputError
from estimgui.text.numbers import show
from estimgui.text.typed_numbers import AmbiguousNumberError, read_number, typed_number

_SPACE_IN_DECIMALS = re.compile(r"(?<=\d[.,]) (?=\d)|(?<=[.,]\d{3}) (?=\d)")
_ARITHMETIC = re.compile(r"[\d)] ?[-+−*×·/÷^(!²³]|[(√]")


def read_answer(text: str) -> float:
    """A number as `read_number` takes it, or arithmetic such as `5 - 0.25*2*(5-3)`."""
    try:
        return read_number(text)
    except AmbiguousNumberError:
        raise
    except InputError:
        if not _ARITHMETIC.search(text):
            raise
    formula = parse(text.strip().removeprefix("="), Vocabulary())
    if any(is_call(node, *CONDITIONS) for node in walk(formula.tree)):
        raise FormulaError("Type one number or one calculation, without “=”, “<” or “>”.")
    if not math.isfinite(value := float(formula({}))):
        raise FormulaError("The calculation does not give a finite number; check it.")
    return value


def margin_of(question: s.Measured, right: float) -> float:
    """The absolute tolerance."""
    return question.tolerance * (abs(right) if question.relative else 1)


def key_text(question: s.Measured, right: float, fewest: int = 3) -> str:
    """With enough digits to be accepted as an answer itself."""
    margin = margin_of(question, right) / 2
    enough = (n for n in range(fewest, 8) if abs(float(f"{right:.{n}g}") - right) <= margin)
    return show(right, next(enough, 8))


def _joined(text: str) -> str:
    """1.0 took "0, 5" for 0.5."""
    joined = _SPACE_IN_DECIMALS.sub("", text)
    return joined if typed_number(text) is None and typed_number(joined) is not None else text


def require_possible(text: str, question: s.Measured) -> None:
    """Refuses what is not a number, or is outside the question's allowed range."""
    try:
        readings = [read_answer(_joined(text))]
    except AmbiguousNumberError as doubt:
        readings = doubt.readings
    low, high = question.lowest, question.highest
    if any((low is None or low <= x) and (high is None or x <= high) for x in readings):
        return
    given, least, most = (show(each, 6) for each in (readings[0], low, high))
    if high is None:
        raise InputError(f"{given} is not possible here; the answer is at least {least}.")
    if low is None:
        raise InputError(f"{given} is not possible here; the answer is at most {most}.")
    raise InputError(f"{given} is not possible here; the answer is between {least} and {most}.")


def judge_number(text: str, question: s.Measured, right: float) -> tuple[bool, str]:
    """Whether it is right, and a note for the teacher where that depends on how it is read."""
    margin = margin_of(question, right) + 1e-9 * abs(right)
    is_joined = (joined := _joined(text)) != text
    try:
        value = read_answer(joined)
    except AmbiguousNumberError as doubt:
        one, other = (f"{reading:.15g}" for reading in doubt.readings[:2])
        if any(abs(reading - right) <= margin for reading in doubt.readings):
            return True, f"“{text}” can mean {one} or {other}, and was marked right. Check it."
        return False, f"“{text}” can mean {one} or {other}, and both are wrong."
    if "%" in text and abs(100 * value - right) <= margin < abs(value - right):
        # A key above 1 is no proportion, so it is itself the percentage. 1.0 had no such keys.
        if question.key and abs(right) > 1:
            return True, f"“{text}” was read as {100 * value:.12g}, and marked right. Check it."
        return False, f"“{text}” was read as {value:.12g}. Check it."
    is_right, grouped = abs(value - right) <= margin, typed_number(text.replace(".", " "))
    if is_joined or (not is_right and grouped is not None and abs(grouped - right) <= margin):
        return is_right, f"“{text}” was read as {value:.15g}. Check it."
    return is_right, ""
