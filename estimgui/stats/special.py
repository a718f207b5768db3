"""`scipy.special`, imported on first use, for the modules on the path to the first frame."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scipy.special import *  # noqa: F403
else:

    def __getattr__(name):
        if name.startswith("_"):
            raise AttributeError(name)
        found = globals()[name] = getattr(import_module("scipy.special"), name)
        return found
