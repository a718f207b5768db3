"""The choices that decide how a table is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from estimgui.text.messages import InputError

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".tab", ".xlsx", ".xlsm", ".xls", ".ods"),
    *(".sav", ".zsav", ".dta", ".arff"),
)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": ""}
DECIMALS = {"point": ".", "comma": ","}
COLUMN_TYPES = ("number", "text")
ANSWERS = {
    "limits": ("limit", "half", "missing"),
    "odd_cells": ("missing",),
    "percentages": ("fractions", "percent"),
    "counts": ("keep",),
    "summary_rows": ("drop", "keep"),
    "hidden_rows": ("drop", "keep"),
    "uneven_rows": ("drop",),
    "formulas": ("missing",),
    "layout": ("columns", "sample", "rows", "cells"),
}
"""The options that answer a table's questions, and the values of each."""


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out. Rows count from 1, and `header_row=0` says there is no header."""

    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    answers: Mapping[str, str] = field(default_factory=dict)
    keep: tuple[str, ...] = ()
    """Values such as -99 that are data, although they look like codes for missing values."""


DETECT = ReadOptions()


class ChoiceError(InputError):
    """A failure that another choice may correct. The window shows only the `cause`."""

    def __init__(self, cause: str, correction: str) -> None:
        super().__init__(f"{cause}; {correction}.")
        self.cause = cause


class AmbiguousError(ChoiceError):
    """The text can be read in two ways. `answers` maps each, in words, to a value of `option`."""

    def __init__(self, cause: str, option: str, answers: Mapping[str, str]) -> None:
        names = DECIMALS if option == "decimal" else SEPARATORS
        flags = " or ".join(f"--{option} {name_of(value, names)}" for value in answers.values())
        super().__init__(cause, f"say which with {flags}")
        self.option = option
        self.answers = answers


def understood(typed: ReadOptions) -> ReadOptions:
    """Options as a user names them, on the command line or in Python, checked and translated."""
    separator, decimal = typed.separator, typed.decimal
    if separator is not None:
        separator = {**SEPARATORS, "\\t": "\t"}.get(separator, separator)
        if len(separator) > 1 or separator in ('"', "\r", "\n"):
            raise _unknown("--separator", separator, SEPARATORS)
    if decimal is not None and (decimal := DECIMALS.get(decimal, decimal)) not in (".", ","):
        raise _unknown("--decimal", decimal, DECIMALS)
    for kind in set(typed.types.values()) - set(COLUMN_TYPES):
        raise _unknown("A column's type", kind, COLUMN_TYPES)
    for option, value in typed.answers.items():
        if option not in ANSWERS:
            raise _unknown("An option", option, ANSWERS)
        if value not in ANSWERS[option]:
            raise _unknown(f"--{option.replace('_', '-')}", value, ANSWERS[option])
    return replace(typed, separator=separator, decimal=decimal)


def _unknown(what: str, value: str, names: Iterable[str]) -> InputError:
    return InputError(f"{what} cannot be {value!r}; choose from {', '.join(names)}.")


def name_of(mark: str, names: Mapping[str, str]) -> str:
    return next((name for name, value in names.items() if value == mark), mark)
