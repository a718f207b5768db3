"""What every layer says to the user: notices and refusals."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """Something the user should know about a result that still stands."""

    id: str
    text: str


class InputError(ValueError):
    """Bad input. The message is one sentence that names the value and how to correct it."""
