"""estimgui: learn parameter estimation by dragging sliders and points."""

from typing import TYPE_CHECKING

from estimgui.text.messages import InputError

if TYPE_CHECKING:
    from estimgui.api import run

__version__ = "1.0.0"
__all__ = ["InputError", "run"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that importing one layer does not import those above it.
    if name == "run":
        from estimgui.api import run

        return run
    raise AttributeError(name)
