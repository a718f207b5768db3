"""A small cache for the costly stage of a `compute`, so that the other settings stay cheap."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """Like `lru_cache`, but the key is given apart from the work."""

    def __init__(self, size: int = 2) -> None:
        self._size = size
        self._recent: tuple[tuple[Hashable, T], ...] = ()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        # The tuple is replaced whole, so threads need no lock.
        for known, value in self._recent:
            if known == key:
                return value
        value = make()
        self._recent = ((key, value), *self._recent)[: self._size]
        return value
