"""What a file leaves in doubt. A table carries each question until it is answered."""

import shlex
from dataclasses import dataclass

from estimgui.text.messages import InputError, Notice


@dataclass(frozen=True)
class ReadingAnswer:
    """`option` names a flag, and a keyword of `estimgui.read`. `label` is for a button."""

    label: str
    option: str
    value: str

    @property
    def flag(self) -> str:
        joint = "=" if self.value.startswith("-") else " "
        return f"--{self.option.replace('_', '-')}{joint}{shlex.quote(self.value)}"

    @property
    def keyword(self) -> str:
        if self.option == "type":
            name, _, kind = self.value.rpartition("=")
            return f"types={ {name: kind}!r}"
        return f"{self.option}={self.value!r}"


@dataclass(frozen=True)
class ReadingQuestion:
    """With no `columns`, it concerns them all. It is settled once all its `cells` are gaps."""

    id: str
    cause: str
    answers: tuple[ReadingAnswer, ...]
    columns: tuple[str, ...] = ()
    cells: frozenset[str | float] = frozenset()


@dataclass(frozen=True)
class ColumnNotice(Notice):
    column: str


class UnansweredError(InputError):
    def __init__(self, question: ReadingQuestion, *, in_python: bool = False) -> None:
        ways = " or ".join(
            f"{answer.keyword if in_python else answer.flag} ({answer.label})"
            for answer in question.answers
        )
        super().__init__(
            f"{question.cause}; call estimgui.read with {ways}."
            if in_python
            else f"{question.cause}; answer with {ways}."
        )
        self.question = question
