"""How long loops report progress and get cancelled, without knowing who is listening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from estimgui.stats.arrays import Floats

Partial = Callable[[], object]
Listener = Callable[[float, Partial | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(fraction: float, partial: Partial | None = None) -> None:
    """Call every few milliseconds of a long loop. The listener cancels it by raising.

    `partial` builds the view's result from the work so far; it is called a few times a second.
    """
    if listener := _listener.get():
        listener(fraction, partial)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def batches(total: int, width: int, cells: int = 65_536) -> Iterator[range]:
    """Split `total` rows of `width` numbers into cache-sized ranges, reporting after each."""
    size = max(1, cells // max(1, width))
    for start in range(0, total, size):
        stop = min(total, start + size)
        yield range(start, stop)
        report(stop / total)


def in_batches(
    f: Callable[[Floats], Floats], rows: Floats, width: int, cells: int = 65_536
) -> Floats:
    """`f(rows)`, where each row needs `width` numbers of memory."""
    parts = [f(rows[each.start : each.stop]) for each in batches(len(rows), width, cells)]
    return np.concatenate(parts) if parts else np.empty(0)
