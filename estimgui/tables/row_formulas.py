"""Formulas in a table's columns, with one value for each row.

Tables load before the first frame, so the parser and scipy are imported only where they are used.
"""

from typing import TYPE_CHECKING, Literal

import numpy as np

from estimgui.formulas.tree import Name, Text, children, is_call, walk
from estimgui.formulas.vocabulary import Vocabulary, typed
from estimgui.tables.table import Column, Table, Texts

if TYPE_CHECKING:
    from estimgui.formulas.expression import Expression

Gives = Literal["condition", "anything"]


def vocabulary_of(table: Table, gives: Gives) -> Vocabulary:
    texts = tuple(c.name for c in table.columns if c.texts and not c.is_numeric)
    numbers = tuple(name for name in table.names if name not in texts)
    return Vocabulary(samples=numbers, texts=texts, gives=gives)


def formula_in(table: Table, text: str, gives: Gives) -> "Expression":
    from estimgui.formulas.expression import parse

    return parse(text, vocabulary_of(table, gives))


def computed_column(table: Table, name: str, formula: "Expression") -> Column:
    """What is undefined or infinite is a gap."""
    from estimgui.formulas.operations import is_text

    table.require_answers(formula.names)
    texts, used = formula.vocabulary.texts, map(table.column, formula.names)
    values = {c.name: c.labels if c.name in texts else c.values for c in used}
    cells = np.broadcast_to(formula(values), table.rows)
    if not is_text(cells):
        return Column.from_cells(name, cells)
    filled = np.flatnonzero(cells != "")
    words = Texts.at(filled, cells[filled].tolist(), table.rows)
    return Column(name, np.full(table.rows, np.nan), words)


def require_words(table: Table, formula: "Expression") -> None:
    """A misspelt word would be unequal in every row, and nobody would notice."""
    for node in walk(formula.tree):
        if is_call(node, "==", "!="):
            match children(node):
                case (Name() as name, Text() as word) | (Text() as word, Name() as name):
                    table.column(name.name).require_level(word.value)


def with_name(text: str, names: tuple[str, ...], old: str, new: str) -> str:
    """The formula, with the column `old` called `new`."""
    from estimgui.formulas.parser import read_tree

    tree = read_tree(text, Vocabulary(samples=names))
    places = {node.place for node in walk(tree) if isinstance(node, Name) and node.name == old}
    for start, end in sorted(places, reverse=True):
        before, after = text[:start], text[end:]
        before += " " * before[-1:].isalnum()
        text = before + typed(new) + " " * after[:1].isalnum() + after
    return text
