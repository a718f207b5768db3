"""Buttons that move a whole-number setting, with the same words in every view."""

from collections.abc import Iterable

from estimgui.model.settings import Settings
from estimgui.scene.scene import Action


def _move(label: str, settings: Settings, key: str, by: int, end: int) -> Action:
    """It reads the settings when it is pressed, so that quick presses add up."""
    stop = min if by > 0 else max
    is_enabled = (end - getattr(settings, key)) * by > 0
    return Action(label, lambda now: {key: stop(getattr(now, key) + by, end)}, is_enabled)


def start_again(settings: Settings, key: str, first: int) -> Action:
    return Action("Start again", lambda _: {key: first}, getattr(settings, key) > first)


def step_buttons(settings: Settings, key: str, first: int, last: int) -> list[Action]:
    return [
        start_again(settings, key, first),
        _move("Step back", settings, key, -1, first),
        _move("Step", settings, key, 1, last),
    ]


def add_buttons(
    settings: Settings, key: str, amounts: Iterable[int], most: int, label: str = "Add {:,}"
) -> list[Action]:
    added = (_move(label.format(amount), settings, key, amount, most) for amount in amounts)
    return [start_again(settings, key, 1), *added]
