"""Which rows each resample draws.

Resamples come in blocks, each with its own random stream, so a longer run extends a shorter one
and any resample can be drawn again alone. Only raw generator bits are used: numpy keeps those
the same from version to version.
"""

import math

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.draws import stream_key

SHORT = 64  # numpy works faster down the columns of rows shorter than this
_BLOCK_CELLS = 150_000
_ANY_SEED = np.random.SeedSequence(0)

# Once glibc has freed one large array, it stops handing smaller ones back to the system.
# Without this, a run spends three quarters of its time mapping each block's memory afresh.
np.empty(2_000_000)


def block_rows(width: int) -> int:
    """A round number, so that a round number of resamples wastes little of its last block."""
    most = max(1, _BLOCK_CELLS // width)
    unit = 10 ** int(math.log10(most))
    return int(most // unit * unit)


class Stream:
    """Random numbers in order, from the start of whichever stream was last named."""

    def __init__(self, seed: int) -> None:
        self._seed, self._bits = seed, np.random.SFC64(_ANY_SEED)

    def start(self, name: str) -> None:
        # SFC64's own recipe for a one-word seed; numpy's seeding takes ten times as long.
        key = stream_key(self._seed, name)
        self._bits.state = {
            "bit_generator": "SFC64",
            "state": {"state": np.array([key, key, key, 1], dtype=np.uint64)},
            "has_uint32": 0,
            "uinteger": 0,
        }
        self._bits.random_raw(12)

    def uniforms(self, count: int) -> Floats:
        """Strictly inside (0, 1)."""
        return ((self._bits.random_raw(count) >> 12).view(np.int64) + 0.5) * 2.0**-52

    def _below(self, limit: int, count: int) -> NDArray[np.uint32]:
        # Each outcome owns an equal share of the words; the few left over are drawn again.
        words: NDArray[np.uint32] = self._bits.random_raw(-(-count // 2)).view(np.uint32)[:count]
        words //= (2**32 - 1) // limit
        if (spoilt := (words >= limit).nonzero()[0]).size:
            words[spoilt] = self._below(limit, spoilt.size)
        return words

    def picks(self, n: int, rows: int) -> Ints:
        """Rows of n independent positions in range(n), each position exactly equally likely."""
        # Random bits are the main cost, so one word gives several picks: its digits in base n.
        digits = max(1, int(26 / math.log2(n)))
        words = self._below(n**digits, -(-rows * n // digits))
        picks = np.empty((digits, len(words)), dtype=np.intp)
        for digit in picks[1:]:
            rest = words // n
            words -= rest * n
            digit[:], words = words, rest
        picks[0] = words
        return picks.ravel()[: rows * n].reshape((rows, n), order="F" if n < SHORT else "C")
