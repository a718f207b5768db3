"""Marking a derivation line by line. Formulas are equivalent if they agree at random points."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from estimgui.formulas.expression import Expression, parse
from estimgui.formulas.operations import CONDITIONS
from estimgui.formulas.tree import is_call
from estimgui.formulas.vocabulary import Vocabulary, spelled
from estimgui.lessons.judgement import Judgement
from estimgui.lessons.scope import Scope
from estimgui.lessons.slots import fill
from estimgui.session import schema as s
from estimgui.stats.arrays import Floats
from estimgui.text.messages import InputError

_SAMPLE_SIZES = (3, 4, 7)
_POINTS = 12
Points = dict[str, Any]


def vocabulary_of(question: s.Derivation, scope: Scope) -> Vocabulary:
    """The symbols, and the step's values that are numbers. `x_i` also names a sample `x`."""
    symbols = {spelled(each.name): each for each in question.symbols}
    given = [
        k for k, value in scope.values.items() if isinstance(value, float) and k not in symbols
    ]
    samples = [name + end for name, each in symbols.items() if each.sample for end in ("", "_i")]
    # The size of the sample is drawn with it.
    given = [name for name in given if not (samples and name == "n")]
    numbers = (*(name for name, each in symbols.items() if not each.sample), *given)
    return Vocabulary(numbers, samples=tuple(samples), gives="statistic" if samples else "number")


def read_line(text: str, vocabulary: Vocabulary) -> Expression:
    formula = parse(text, vocabulary)
    if is_call(formula.tree, *CONDITIONS):
        raise InputError("Type only the formula that comes after the equals sign.")
    return formula


def _points(question: s.Derivation, scope: Scope, size: int, redrawn: str = "") -> Points:
    """The same points each time, but for the symbol that is `redrawn`."""
    vocabulary = vocabulary_of(question, scope)
    points: Points = {k: v for k, v in scope.values.items() if k in vocabulary.numbers}
    for place, symbol in enumerate(question.symbols):
        name = spelled(symbol.name)
        generator = np.random.default_rng([size, place, name == spelled(redrawn)])
        shape = (_POINTS, size) if symbol.sample else (_POINTS,)
        if symbol.formula:
            formula = parse(symbol.formula, vocabulary)
            if not set(formula.names) <= set(points):
                raise InputError(f"The formula of “{name}” may use only the symbols before it.")
            drawn = formula(points)
        elif symbol.low + symbol.whole > symbol.high:
            raise InputError(f"The range of “{name}” must run from a lower to a higher number.")
        elif symbol.whole:
            drawn = np.floor(generator.uniform(np.ceil(symbol.low), symbol.high // 1 + 1, shape))
        else:
            drawn = generator.uniform(symbol.low, symbol.high, shape)
        points |= dict.fromkeys((name, f"{name}_i") if symbol.sample else (name,), drawn)
    return points


def _profile(text: str, question: s.Derivation, line: s.DerivationLine, scope: Scope) -> Floats:
    """The formula's values, or where constants do not count, its changes with that symbol."""
    formula, parts = read_line(text, vocabulary_of(question, scope)), []
    for size in _SAMPLE_SIZES:
        values = np.broadcast_to(formula(_points(question, scope, size)), _POINTS)
        if line.up_to_constant_in:
            with np.errstate(invalid="ignore"):
                values = values - formula(_points(question, scope, size, line.up_to_constant_in))
        parts.append(values)
    return np.concatenate(parts)


def is_equivalent(
    text: str, key: str, question: s.Derivation, line: s.DerivationLine, scope: Scope
) -> bool:
    """Wherever the key is defined."""
    if line.up_to_constant_in and not any(
        spelled(each.name) == spelled(line.up_to_constant_in) and not each.formula
        for each in question.symbols
    ):
        raise InputError(f"“{line.up_to_constant_in}” is not one of the derivation's symbols.")
    given, right = (_profile(each, question, line, scope) for each in (text, key))
    if (defined := np.isfinite(right)).sum() < _POINTS:
        raise InputError(f"“{key}” is undefined for most values; change the symbols' ranges.")
    given, right = given[defined], right[defined]
    rounding = 1e-10 * float(np.median(np.abs(right))) or 1e-10
    with np.errstate(over="ignore"):
        return bool(np.allclose(given, right, rtol=1e-7, atol=rounding))


def _judge_line(
    text: str, question: s.Derivation, line: s.DerivationLine, scope: Scope
) -> Judgement:
    if is_equivalent(text, line.key, question, line, scope):
        return Judgement(True)
    for mistake in line.mistakes:
        if is_equivalent(text, mistake.formula, question, line, scope):
            return Judgement(False, fill(mistake.feedback, scope), mistake=mistake.name)
    return Judgement(False)


def judge_derivation(
    question: s.Derivation, typed: Sequence[str], scope: Scope, has_keys: bool
) -> Judgement:
    """Wrong once a line is wrong, and right once all are right. Refuses an unreadable line."""
    if not any(text.strip() for text in typed):
        raise InputError("Type a formula.")
    lines = []
    for line, text in zip_longest(question.lines, typed[: len(question.lines)]):
        if is_given := bool(text and text.strip()):
            read_line(text, vocabulary_of(question, scope))
        is_judged = is_given and has_keys
        lines.append(_judge_line(text, question, line, scope) if is_judged else Judgement(None))
    if wrong := next((each for each in lines if each.is_right is False), None):
        return Judgement(False, wrong.feedback, mistake=wrong.mistake, lines=tuple(lines))
    return Judgement(all(each.is_right for each in lines) or None, lines=tuple(lines))
