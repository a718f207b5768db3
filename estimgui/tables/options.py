"""The choices that decide how a table is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from estimgui.text.messages import InputError

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": ""}
DECIMALS = {"point": ".", "comma": ","}
COLUMN_TYPES = ("number", "text")


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out. Rows count from 1, and `header_row=0` says there is no header."""

    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)


DETECT = ReadOptions()


class ChoiceError(InputError):
    """A failure that another choice may mend. The window shows only the `cause`."""

    def __init__(self, cause: str, mend: str) -> None:
        super().__init__(f"{cause}; {mend}.")
        self.cause = cause


class AmbiguousError(ChoiceError):
    """The text can be read in two ways. `answers` maps each, in words, to a value of `option`."""

    def __init__(self, cause: str, option: str, answers: Mapping[str, str]) -> None:
        names = DECIMALS if option == "decimal" else SEPARATORS
        flags = " or ".join(f"--{option} {name_of(value, names)}" for value in answers.values())
        super().__init__(cause, f"say which with {flags}")
        self.option = option
        self.answers = answers


def name_of(mark: str, names: Mapping[str, str]) -> str:
    return next((name for name, value in names.items() if value == mark), mark)
