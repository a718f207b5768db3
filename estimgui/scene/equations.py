"""A pane of typeset lines, such as the steps of a derivation.

    equations("steps", "The gradient", [Equation("Loss", "J = x^2"), Equation("Slope", "=", "2x")])

Typesetting a line takes tens of milliseconds. A number that changes in a drag costs nothing, unless
it is inside a group, such as a fraction or an exponent.
"""

from collections.abc import Sequence
from typing import NamedTuple

from estimgui.scene.scene import Grid


class Equation(NamedTuple):
    """`given` and then `answer` make one formula in LaTeX. A hidden answer shows as "?"."""

    label: str
    given: str
    answer: str = ""


class Equations(Grid):
    """Its rows are `Equation`s, so lessons and spreadsheets treat it as a table."""


def equations(pane_id: str, title: str, lines: Sequence[Equation]) -> Equations:
    return Equations(pane_id, title, ("Step", "Formula", "Result"), lines, answers=[2])
