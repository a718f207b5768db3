"""Every cache in the package, found without a list, so that a new one cannot be forgotten."""

import gc
import sys
from functools import cache, lru_cache

from estimgui.model.memo import Memo

FUNCTION_CACHE = type(cache(len))


@lru_cache(maxsize=1)
def _caches(modules_loaded):
    """Searched again whenever a module was imported. Those of `ui` hold no result or scene."""
    found = [each for each in gc.get_objects() if type(each) in (Memo, FUNCTION_CACHE)]
    return [
        each
        for each in found
        if each.__module__.startswith("estimgui.") and not each.__module__.startswith("estimgui.ui")
    ]


def clear_caches():
    for each in _caches(len(sys.modules)):
        if isinstance(each, Memo):
            each._recent = ()
        else:
            each.cache_clear()
