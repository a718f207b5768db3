"""A real coin: its two faces, and the buttons that enter its tosses."""

from collections.abc import Callable

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.scene.scene import Action

FACES = ("Tails (0)", "Heads (1)")


def holds_tosses(sample: Sample) -> bool:
    """For yes/no data. A column with a name of its own is about something else."""
    return sample.is_typed and sample.names("x") == ("x",)


def toss_actions(toss: Callable[[int], Changes], enabled: bool = True) -> list[Action]:
    """`toss` is given 1 for heads and 0 for tails."""
    return [
        Action("Add heads (H)", lambda _: toss(1), enabled, key="H"),
        Action("Add tails (T)", lambda _: toss(0), enabled, key="T"),
    ]
