"""The editor's rows that hold formulas: mistakes, derivations, random values and what they feed."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from estimgui.session import schema as s
from estimgui.text.messages import InputError
from estimgui.text.typed_numbers import read_number, typed_number
from estimgui.ui.lessons.editor.fields import Form, Reader, Rows, number_within, optional, written

_VALUE_KINDS = [("range", "from a range"), ("choice", "one of"), ("formula", "a formula")]
_MOST_OPTIONS = 100
Options = tuple[float | str | tuple[float, ...], ...]


def mistake_rows(form: Form, name: str, mistakes: Sequence[s.Mistake]) -> Rows[s.Mistake]:
    def make(number: int, mistake: s.Mistake) -> tuple[QWidget, Reader[s.Mistake]]:
        label = f"{name} {number}"
        title = form.line(label, mistake.name, "Name: Divided by n")
        formula = form.line(f"{label} formula", mistake.formula, "Formula that it gives")
        feedback = form.prose(f"{label} feedback", mistake.feedback, 2, "Feedback")
        row = form.group(form.group(title, formula, across=True), feedback)
        return row, lambda _: s.Mistake(title.text(), formula.text(), feedback.text())

    return Rows(form, mistakes, s.Mistake("", ""), make, 12)


def symbol_rows(form: Form, symbols: Sequence[s.Symbol]) -> Rows[s.Symbol]:
    usual = s.Symbol("")

    def make(number: int, symbol: s.Symbol) -> tuple[QWidget, Reader[s.Symbol]]:
        label = f"Symbol {number}"
        name = form.line(label, symbol.name, "Letter")
        low, high = (
            form.typed(f"{label} {end}", value if symbol.name else None, optional(read_number), end)
            for end, value in (("from", symbol.low), ("to", symbol.high))
        )
        whole = form.tick(f"{label} is whole", symbol.whole, "whole")
        sample = form.tick(f"{label} is a sample", symbol.sample, "a sample")
        formula = form.line(f"{label} formula", symbol.formula, "or short for: mean(x)")

        def read(place: int) -> s.Symbol:
            least, most = low.read(f"Symbol {place} from"), high.read(f"Symbol {place} to")
            return s.Symbol(
                name.text().strip(),
                usual.low if least is None else least,
                usual.high if most is None else most,
                whole.isChecked(),
                sample.isChecked(),
                formula.text(),
            )

        ends = form.group(name, low.field, high.field, across=True)
        return form.group(ends, form.group(whole, sample, formula, across=True)), read

    return Rows(form, symbols, usual, make, 12)


def line_rows(form: Form, lines: Sequence[s.DerivationLine]) -> Rows[s.DerivationLine]:
    def make(number: int, line: s.DerivationLine) -> tuple[QWidget, Reader[s.DerivationLine]]:
        label = f"Line {number}"
        prompt = form.prose(label, line.prompt, 2, f"What line {number} asks for")
        key = form.line(f"{label} formula", line.key, "The right formula")
        constant = form.line(f"{label} symbol", line.up_to_constant_in)
        mistakes = mistake_rows(form, f"{label} mistake", line.mistakes)
        leeway = form.group("Up to a constant in", constant, across=True)
        row = form.group(prompt, key, form.fold(f"More for line {number}", leeway, mistakes))
        return row, lambda _: s.DerivationLine(
            prompt.text(), key.text(), constant.text().strip(), mistakes.records()
        )

    return Rows(form, lines, s.DerivationLine(""), make, 8)


def _number_or_text(text: str) -> float | str:
    return text if (number := typed_number(text)) is None else number


def _count(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _read_options(text: str) -> Options:
    items = [each.strip() for each in text.split(";") if each.strip()]
    if len(items) > _MOST_OPTIONS:
        raise InputError(f"Give at most {_MOST_OPTIONS} options.")
    return tuple(
        tuple(map(read_number, each.strip("[]").split(",")))
        if each.startswith("[")
        else _number_or_text(each)
        for each in items
    )


def _write_options(options: Options) -> str:
    return "; ".join(
        f"[{', '.join(map(written, each))}]" if isinstance(each, tuple) else written(each)
        for each in options
    )


def _value_row(
    form: Form, number: int, value: s.RandomValue
) -> tuple[QWidget, Reader[s.RandomValue]]:
    label = f"Random value {number}"
    name = form.line(label, value.name, "Name")
    kind = form.chooser(f"{label} kind", _VALUE_KINDS, str(value.__struct_config__.tag))
    span = value if isinstance(value, s.RangeValue) else s.RangeValue("", "", "")
    low = form.typed(f"{label} from", span.low, _number_or_text, "lowest")
    high = form.typed(f"{label} to", span.high, _number_or_text, "highest")
    pitch = None if span.step == 1 else span.step
    step = form.typed(f"{label} step", pitch, optional(number_within(1e-12, 1e12)), "1")
    count = form.typed(f"{label} count", span.count, optional(_count), "1")
    distinct = form.tick(f"{label} is distinct", span.distinct, "different")
    ordered = form.tick(f"{label} is sorted", span.sorted, "sorted")
    choice = value if isinstance(value, s.ChoiceValue) else s.ChoiceValue("", ())
    options = form.typed(
        f"{label} options", choice.options, _read_options, "2; 5; 10", _write_options
    )
    follows = form.line(f"{label} follows", choice.follows, "Same place as (name)")
    derived = value.formula if isinstance(value, s.DerivedValue) else ""
    formula = form.line(f"{label} formula", derived, "Such as mean(x)")
    parts = {
        "range": form.group(
            form.group("from", low.field, "to", high.field, "step", step.field, across=True),
            form.group("How many", count.field, distinct, ordered, across=True),
        ),
        "choice": form.group(options.field, follows, across=True),
        "formula": formula,
    }

    def fold() -> None:
        for key, part in parts.items():
            part.setVisible(key == kind.currentData())

    def read(place: int) -> s.RandomValue:
        called, saved = name.text().strip(), f"Random value {place}"
        if kind.currentData() == "formula":
            return s.DerivedValue(called, formula.text())
        if kind.currentData() == "choice":
            listed = options.read(f"{saved} options") or ("",)
            return s.ChoiceValue(called, listed, follows.text().strip())
        ends, pitch = (low.read(), high.read()), step.read(f"{saved} step") or 1.0
        return s.RangeValue(
            called, *ends, pitch, count.read(), distinct.isChecked(), ordered.isChecked()
        )

    row = form.group(form.group(name, kind, across=True), *parts.values())
    kind.currentIndexChanged.connect(fold)
    fold()
    return row, read


def value_rows(form: Form, values: Sequence[s.RandomValue]) -> Rows[s.RandomValue]:
    blank: s.RandomValue = s.RangeValue("", "", "")
    return Rows(form, values, blank, lambda number, value: _value_row(form, number, value), 60)


def _write_feed(value: object) -> str:
    if isinstance(value, dict) and all(isinstance(each, str) for each in value.values()):
        return "; ".join(f"{name} = {text}" for name, text in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _read_feed(text: str) -> Any:
    """Text, columns such as `x = <<x>>; y = <<y>>`, or JSON."""
    if re.match(r"[^<>=\[{]+=", text):
        pairs = (each.partition("=") for each in text.split(";") if each.strip())
        return {name.strip(): slot.strip() for name, _, slot in pairs}
    if not text.startswith(("[", "{")):
        return _number_or_text(text)
    try:
        return json.loads(text)
    except ValueError:
        raise InputError(f'Write a list as ["<<a>>", "<<b>>"], not as {text}.') from None


def feed_rows(
    form: Form, feeds: Mapping[str, Any], settings: Sequence[tuple[str, str]]
) -> Rows[tuple[str, Any]]:
    def make(number: int, feed: tuple[str, Any]) -> tuple[QWidget, Reader[tuple[str, Any]]]:
        key = form.chooser(f"Setting {number}", [("", "Choose a setting"), *settings], feed[0])
        hint = "<<n>>, or x = <<x>>"
        value = form.typed(f"Setting {number} value", feed[1], _read_feed, hint, _write_feed)
        row = form.group(key, value.field, across=True)
        return row, lambda place: (key.currentData(), value.read(f"Setting {place} value"))

    return Rows(form, list(feeds.items()), ("", ""), make, len(settings))
