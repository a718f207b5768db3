"""What a view's live sentence claims, as a named, typed value that a test can check."""

from dataclasses import dataclass
from typing import ClassVar, dataclass_transform

from estimgui.text.sentences import fill


@dataclass_transform(frozen_default=True)
class Finding:
    """Each subclass is one kind of claim. Its fields are the slots of its `text`.

    A view chooses its findings from the result, never from a setting alone.
    """

    text: ClassVar[str]
    """Whole sentences. `text.sentences.fill` describes the slots."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    @property
    def sentence(self) -> str:
        return fill(self.text, vars(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"
