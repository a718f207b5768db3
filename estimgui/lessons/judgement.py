"""What an answer is found to be."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Judgement:
    is_right: bool | None
    """None for free text, for an unfinished derivation, and in a copy for students."""
    feedback: str = ""
    note: str = ""
    """For the teacher, beside the mark."""
    mistake: str = ""
    """What went wrong, in the same words for every student. The summary counts these."""
    lines: tuple["Judgement", ...] = ()
    """Of a derivation. `is_right` is None for a line that is empty."""

    @property
    def share(self) -> float:
        """Of the question's points. Each line of a derivation has an equal part."""
        parts = self.lines or (self,)
        return sum(bool(each.is_right) for each in parts) / len(parts)
