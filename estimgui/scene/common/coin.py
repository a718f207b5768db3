"""A real coin: its two faces, and the buttons that enter its tosses."""

from collections.abc import Callable, Iterable

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes, resolve
from estimgui.model.sources import DataSettings
from estimgui.scene.scene import Action

TOSS = "toss"
FACES = ("Tails (0)", "Heads (1)")


def holds_tosses(settings: DataSettings, sample: Sample) -> bool:
    """For yes/no data: those that a view opens with, or a typed column with the name "toss"."""
    if not sample.is_typed:
        return False
    opening = resolve(settings.declared["typed"].default, settings)
    return sample.names("x") == (TOSS,) or settings.values()["typed"] == opening


def as_tosses(outcomes: Iterable[float]) -> Changes:
    return {"source": "typed", "typed": {TOSS: list(outcomes)}, "x": TOSS}


def toss_actions(toss: Callable[[int], Changes], enabled: bool = True) -> list[Action]:
    """`toss` is given 1 for heads and 0 for tails."""
    return [
        Action("Add heads (H)", lambda _: toss(1), enabled, key="H"),
        Action("Add tails (T)", lambda _: toss(0), enabled, key="T"),
    ]
