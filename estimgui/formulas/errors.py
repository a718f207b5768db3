"""How a formula is refused."""

from estimgui.formulas.tree import NOWHERE, Place
from estimgui.text.messages import InputError


class FormulaError(InputError):
    """`place` is the faulty slice of the text, and each of `suggestions` could replace it."""

    def __init__(self, message: str, place: Place = NOWHERE, *suggestions: str) -> None:
        super().__init__(message)
        self.place, self.suggestions = place, suggestions


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:60]}…"
