"""estimgui: learn parameter estimation by dragging sliders and points."""

from typing import TYPE_CHECKING

from estimgui.text.messages import InputError

if TYPE_CHECKING:
    from estimgui.api import read, run

__version__ = "2.0.0"
__all__ = ["InputError", "read", "run"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that importing one layer does not import those above it.
    if name in ("read", "run"):
        from estimgui import api

        return getattr(api, name)
    raise AttributeError(name)
