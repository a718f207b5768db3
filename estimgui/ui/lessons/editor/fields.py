"""What the editor's forms are made of: named fields, growing lists of rows, and folds."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QWidget

from estimgui.text.messages import InputError
from estimgui.text.typed_numbers import read_number
from estimgui.ui.lessons.text_fields import LineField, ProseField
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Chooser, Pill, box, plain_label

T = TypeVar("T")
Reader = Callable[[int], T]
"""A row's record. Rows close ranks when they are saved, so it is told its place, from 1."""


def written(value: object) -> str:
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def number_within(low: float, high: float, *, whole: bool = False) -> Callable[[str], float]:
    def parse(text: str) -> float:
        number = read_number(text)
        if not low <= number <= high:
            raise InputError(f"Type a number from {low:g} to {high:g}, not {text}.")
        if whole and number != int(number):
            raise InputError(f"Type a whole number, not {text}.")
        return int(number) if whole else number

    return parse


def optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda text: parse(text) if text else None


@overrides_qt
class Form(QWidget):
    """Every field that it makes reports a change through `edited`."""

    edited = Signal()
    refused = Signal(str)

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.theme = theme
        self.unreadable: dict[str, str] = {}
        """By field, what was typed where something else is due."""
        self.problems: list[str] = []
        self.unfolded: set[str] = set()

    def _named(self, field: QWidget, name: str) -> None:
        field.setObjectName(name)
        field.setAccessibleName(name)

    def _text_field(self, field: LineField | ProseField, name: str, hint: str) -> None:
        field.setPlaceholderText(hint or name)
        field.edited.connect(self.edited)
        field.refused.connect(self.refused)
        field.installEventFilter(self)
        self._named(field, name)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Undo and Redo belong to the window, which knows every edit of the lesson."""
        keys = QKeySequence.StandardKey
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            return any(map(event.matches, (keys.Undo, keys.Redo)))
        return False

    def line(self, name: str, text: str, hint: str = "") -> LineField:
        self._text_field(field := LineField(text, self), name, hint)
        field.setCursorPosition(0)
        return field

    def prose(self, name: str, text: str, lines: int, hint: str = "") -> ProseField:
        self._text_field(field := ProseField(text, self), name, hint)
        field.setFixedHeight(self.theme.px(17 * lines + 12))
        return field

    def tick(self, name: str, is_on: bool, label: str | None = None) -> QCheckBox:
        field = QCheckBox((name if label is None else label).replace("&", "&&"), self)
        field.setChecked(is_on)
        # A long label is cut short, rather than widening the whole form.
        field.setMinimumWidth(min(field.sizeHint().width(), self.theme.px(120)))
        field.clicked.connect(self.edited)
        self._named(field, name)
        return field

    def chooser(self, name: str, options: Sequence[tuple[str, str]], current: str) -> Chooser:
        field = Chooser(self)
        known = current in dict(options)
        field.offer([*options, *([] if known else [(current, current)])], current)
        field.currentIndexChanged.connect(self.edited)
        self._named(field, name)
        return field

    def group(self, *items: QWidget | str, across: bool = False) -> QWidget:
        holder = QWidget(self)
        parts = [
            plain_label(item, holder, wrap=not across) if isinstance(item, str) else item
            for item in items
        ]
        layout = box(holder, *parts, across=across, spacing=4)
        for place, part in enumerate(parts):
            layout.setStretch(place, across and isinstance(part, Chooser | LineField))
        return holder

    def fold(self, title: str, *items: QWidget | str) -> QWidget:
        """It stays open from one step to the next."""
        content, pill = self.group(*items), Pill("", self, 8)
        pill.setAccessibleName(title)

        def show(is_open: bool) -> None:
            (self.unfolded.add if is_open else self.unfolded.discard)(title)
            content.setVisible(is_open)
            pill.setText(f"{title} {'▴' if is_open else '▾'}")

        pill.setChecked(title in self.unfolded)
        pill.toggled.connect(show)
        holder = QWidget(self)
        box(holder, pill, content, spacing=4).setAlignment(pill, Qt.AlignmentFlag.AlignLeft)
        show(pill.isChecked())
        return holder

    def typed(
        self,
        name: str,
        value: T,
        parse: Callable[[str], T],
        hint: str = "",
        write: Callable[[T], str] = written,
    ) -> "Typed[T]":
        """The value stays exactly as it was until the text is changed."""
        field = self.line(name, self.unreadable.get(name, write(value)), hint)
        return Typed(self, field, value, write(value), parse)


class Typed(Generic[T]):
    """A field whose text has to be read. What cannot be read is kept as it was typed."""

    def __init__(
        self, form: Form, field: LineField, value: T, text: str, parse: Callable[[str], T]
    ) -> None:
        self.field, self._form, self._parse = field, form, parse
        self._value, self._text = value, text

    def read(self, saved_as: str = "") -> T:
        if (text := self.field.text()) == self._text:
            return self._value
        try:
            return self._parse(text.strip())
        except InputError as error:
            self._form.unreadable[saved_as or self.field.objectName()] = text
            self._form.problems.append(str(error))
            return self._value


def _is_filled(row: QWidget) -> bool:
    fields: list[LineField | ProseField] = [
        *row.findChildren(LineField),
        *row.findChildren(ProseField),
    ]
    return any(each.text().strip() for each in fields)


class Rows(QWidget, Generic[T]):
    """One empty row follows the last that is filled. Emptying a row removes its record.

    `make` gives the row with a number for a record, and `is_filled` whether a row counts.
    """

    def __init__(
        self,
        form: Form,
        records: Sequence[T],
        blank: T,
        make: Callable[[int, T], tuple[QWidget, Reader[T]]],
        most: int,
        *,
        least: int = 1,
        is_filled: Callable[[QWidget], bool] = _is_filled,
    ) -> None:
        super().__init__(form)
        self._blank, self._make, self._most, self._is_filled = blank, make, most, is_filled
        self._rows: list[tuple[QWidget, Reader[T]]] = []
        self._column = box(self, spacing=9)
        for record in (*records, *[blank] * (least - len(records))):
            self._add(record)
        self._grow()
        form.edited.connect(self._grow)

    def _add(self, record: T) -> None:
        self._rows.append(made := self._make(len(self._rows) + 1, record))
        self._column.addWidget(made[0])
        made[0].show()

    def _grow(self) -> None:
        if len(self._rows) < self._most and self._is_filled(self._rows[-1][0]):
            self._add(self._blank)

    def records(self) -> tuple[T, ...]:
        filled = (read for row, read in self._rows if self._is_filled(row))
        return tuple(read(place) for place, read in enumerate(filled, 1))


def text_rows(
    form: Form, name: str, texts: Sequence[str], most: int, hint: str, lines: int = 0
) -> Rows[str]:
    def make(number: int, text: str) -> tuple[QWidget, Reader[str]]:
        label = f"{name} {number}"
        field = form.prose(label, text, lines, hint) if lines else form.line(label, text, hint)
        return form.group(field), lambda _: field.text()

    return Rows(form, texts, "", make, most)
