"""Which rows each resample draws.

Resamples come in blocks, each with its own random stream, so a longer run extends a shorter one
and any resample can be drawn again alone. Only raw generator bits are used: numpy keeps those
the same from version to version.
"""

import math

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.sampling.draws import stream_key

Picks = NDArray[np.integer]

_BLOCK_CELLS = 500_000
_ANY_SEED = np.random.SeedSequence(0)

# Once glibc has freed one large array, it stops handing smaller ones back to the system.
# Without this, a run spends three quarters of its time mapping each block's memory afresh.
np.empty(2_000_000)


def block_rows(width: int) -> int:
    """A round number, so that a round number of resamples wastes little of its last block."""
    most = max(1, _BLOCK_CELLS // width)
    unit = 10 ** int(math.log10(most))
    return int(unit * max(factor for factor in (1, 2, 5) if factor * unit <= most))


def _nonzero_by_eights(flags: Bools) -> Ints:
    """Where a few flags in a hundred are set, this takes half the time of `np.flatnonzero`."""
    eights = flags.view(np.uint64)
    used = (eights != 0).nonzero()[0]
    within = eights.take(used).view(bool).nonzero()[0]
    places: Ints = (used.take(within >> 3) << 3) + (within & 7)
    return places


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

    def _below(self, n: int, count: int, size: int = 4) -> Picks:
        """From words of `size` bytes."""
        picks: Picks = self._bits.random_raw(-(-count * size // 8)).view(f"u{size}")[:count]
        # Each position owns an equal share of the words; the few left over are drawn again.
        picks //= (256**size - 1) // n
        is_common = (256**size - 1) % n > 256**size / 70 and count % 8 == 0
        if (spoilt := (_nonzero_by_eights if is_common else np.flatnonzero)(picks >= n)).size:
            picks[spoilt] = self._below(n, spoilt.size).astype(picks.dtype)
        return picks

    def picks(self, n: int, rows: int, width: int) -> Picks:
        """Independent positions in range(n), each position exactly equally likely."""
        # Random bits are the main cost, so a small range takes four picks from each 64.
        return self._below(n, rows * width, 2 if n <= 4096 else 4).reshape(rows, width)
