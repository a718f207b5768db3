"""A pane of typeset lines, such as the steps of a derivation.

    equations("steps", "The gradient", [Line("Loss", "J = x^2"), Line("Slope", "J' =", "2x")])

Typesetting a line takes tens of milliseconds. A number that changes in a drag costs nothing, unless
it is inside a group, such as a fraction or an exponent.
"""

from collections.abc import Sequence
from typing import NamedTuple

from estimgui.scene.scene import Grid


class Line(NamedTuple):
    """`given` and then `answer` make one formula in LaTeX. A hidden answer shows as "?"."""

    label: str
    given: str
    answer: str = ""


class Equations(Grid):
    """Its rows are `Line`s, so lessons and spreadsheets treat it as a table."""


def equations(pane_id: str, title: str, lines: Sequence[Line]) -> Equations:
    return Equations(pane_id, title, ("Step", "Formula", "Result"), lines, answers=[2])
