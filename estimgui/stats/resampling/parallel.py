"""Independent blocks of work, shared among the processor's cores."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Block = TypeVar("Block")
Value = TypeVar("Value")

CORES = min(4, os.cpu_count() or 1)
"""More threads would mostly wait for Python's global lock."""
_POOL = ThreadPoolExecutor(CORES, "Parallel")  # kept, since starting a thread takes 0.3 ms


def parallel_map(work: Callable[[Block], Value], blocks: Sequence[Block]) -> Iterator[Value]:
    """Like `map`. The caller works too, and once it stops reading no further block is begun."""
    waiting, done = iter(range(len(blocks))), dict[int, Value]()

    def stop() -> None:
        deque(waiting, maxlen=0)

    def assist() -> None:
        try:
            for index in waiting:
                done[index] = work(blocks[index])
        finally:
            stop()

    # The cycle collector would destroy Qt objects on whichever thread set it off.
    was_collecting, given = gc.isenabled(), 0
    gc.disable()
    assistants = []
    try:
        assistants = [_POOL.submit(assist) for _ in range(min(CORES, len(blocks)) - 1)]
        for index in waiting:
            done[index] = work(blocks[index])
            while given in done:
                yield done.pop(given)
                given += 1
    finally:
        stop()
        # One that has not begun may never begin, as in a forked process.
        errors = [each.exception() for each in assistants if not each.cancel()]
        if was_collecting:
            gc.enable()
    for error in filter(None, errors):
        raise error
    yield from (done[index] for index in range(given, len(blocks)))
