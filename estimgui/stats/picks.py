"""Which rows each resample draws.

Resamples come in blocks with their own random stream, so a longer run extends a shorter one and
any resample can be drawn again alone. Only raw generator bits are used: numpy keeps those stable.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.draws import stream_key

Picks = NDArray[np.unsignedinteger]

BLOCK_CELLS = 49_152  # a block and the values that it picks stay in the processor's cache


def block_rows(width: int) -> int:
    return max(1, BLOCK_CELLS // width)


class Picker:
    """Rows of `width` independent positions in range(n), each position exactly equally likely."""

    def __init__(self, n: int, width: int, seed: int, stream: str, rows: int) -> None:
        self._n, self._width, self._rows = n, width, rows
        self._seed, self._stream = seed, stream
        self._word = np.dtype("<u2" if n <= 4096 else "<u4")
        self._share = (256**self._word.itemsize - 1) // n
        self._bits = np.random.SFC64(0)

    def blocks(self, wanted: range) -> Iterator[Picks]:
        """The rows `wanted`, in order, a block at a time."""
        for block in range(wanted.start // self._rows, -(-wanted.stop // self._rows)):
            first = block * self._rows
            yield self._block(block)[max(0, wanted.start - first) : wanted.stop - first]

    def _block(self, block: int) -> Picks:
        key = stream_key(self._seed, f"{self._stream}/{block}")
        # SFC64's own recipe for a one-word seed; numpy's seeding takes ten times as long.
        self._bits.state = {
            "bit_generator": "SFC64",
            "state": {"state": np.array([key, key, key, 1], dtype=np.uint64)},
            "has_uint32": 0,
            "uinteger": 0,
        }
        self._bits.random_raw(12)
        picks = self._words(self._rows * self._width)
        # Each position owns an equal share of the words; the few left over are drawn again.
        spoilt = (picks >= self._n).nonzero()[0]
        while spoilt.size:
            fresh = self._words(spoilt.size + spoilt.size // 8 + 4)
            fresh = fresh[fresh < self._n][: spoilt.size]
            picks[spoilt[: fresh.size]] = fresh
            spoilt = spoilt[fresh.size :]
        return picks.reshape(self._rows, self._width)

    def _words(self, count: int) -> Picks:
        raw = self._bits.random_raw(-(-count * self._word.itemsize // 8))
        words: Picks = raw.view(self._word)[:count]
        words //= self._share
        return words
