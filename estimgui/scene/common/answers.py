"""Marks that "Hide the answer" takes away."""

from collections.abc import Iterable
from dataclasses import replace

from estimgui.scene.marks import Mark


def as_answer(marks: Iterable[Mark]) -> list[Mark]:
    return [replace(mark, answer=True) for mark in marks]
