"""Random numbers addressed by (seed, stream, sample, position).

Each number is a SplitMix64 hash of its address, so raising n extends a sample, any one sample can
be drawn again alone, and no numpy version changes the result. Turn them into other distributions
with a quantile function: the picture then moves smoothly as a parameter slides.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from estimgui.stats import special
from estimgui.stats.arrays import Floats

_STRIDE = np.uint64(0x9E3779B97F4A7C15)


def stream_key(seed: int, stream: str = "") -> int:
    """A 64-bit key; differently named streams of one seed are independent."""
    digest = hashlib.blake2b(f"{seed}/{stream}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def _scramble(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    state ^= state >> np.uint64(30)
    state *= np.uint64(0xBF58476D1CE4E5B9)
    state ^= state >> np.uint64(27)
    state *= np.uint64(0x94D049BB133111EB)
    state ^= state >> np.uint64(31)
    return state


def uniform_samples(seed: int, samples: range, n: int, stream: str = "") -> Floats:
    """Uniform numbers strictly inside (0, 1): one row of `n` for each index in `samples`."""
    indices = np.arange(samples.start, samples.stop, samples.step, dtype=np.uint64)
    starts = _scramble(indices * _STRIDE + np.uint64(stream_key(seed, stream)))
    bits = _scramble(starts[:, None] + np.arange(1, n + 1, dtype=np.uint64) * _STRIDE)
    bits >>= np.uint64(12)
    values = bits.view(np.int64).astype(np.float64)
    values += 0.5
    values *= 2.0**-52
    return values


def normal_samples(seed: int, samples: range, n: int, stream: str = "") -> Floats:
    values = uniform_samples(seed, samples, n, stream)
    special.ndtri(values, out=values)
    return values


def uniforms(seed: int, n: int, stream: str = "") -> Floats:
    """Sample 0 of `uniform_samples`."""
    return uniform_samples(seed, range(1), n, stream).reshape(n)


def normals(seed: int, n: int, stream: str = "") -> Floats:
    """Sample 0 of `normal_samples`."""
    return normal_samples(seed, range(1), n, stream).reshape(n)
