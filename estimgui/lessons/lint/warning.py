"""One thing that the lint has found."""

from typing import NamedTuple


class LintWarning(NamedTuple):
    id: str
    """Its kind, such as `answer_printed`. docs/lessons.md lists them."""
    text: str
    about: str = ""
    """Tells apart two warnings of one kind in one step, whatever their numbers."""
