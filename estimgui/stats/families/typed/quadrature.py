"""One member of a typed family, tabulated for integrals and quantiles at any scale and offset."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.roots import Function, highest_point
from estimgui.stats.transforms import OpenRange

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(5)
_NODES, _WEIGHTS = np.concatenate([[0], (_NODES + 1) / 2, [1]]), np.pad(_WEIGHTS / 2, 1)
_SIMPSON = np.array([1, 0, 0, 4, 0, 0, 1]) / 6
_FARTHEST = 330.0
"""The log of the largest distance, whose square a float still holds."""
_DECADES = 10.0 ** np.arange(-40, 40.1, 0.5)
_STEPS = np.geomspace(1e-9, 2 * _FARTHEST, 110)
_MOST_PANELS = 3000


@dataclass(frozen=True)
class PowerTail:
    """Beyond the table's `end`, the density is proportional to 1 / |x|^(index + 1)."""

    end: float
    log_probability: float
    index: float

    def moment(self, order: int) -> float:
        if self.index < order + 1e-6:
            return math.inf
        size = np.exp(self.log_probability + order * math.log(abs(self.end)))
        return float(size * np.sign(self.end) ** order * self.index / (self.index - order))


@dataclass(frozen=True)
class QuadratureTable:
    """`log_weights` are the logs of probabilities at `x`, which is sorted."""

    x: Floats
    log_weights: Floats
    log_total: float
    """The log of the formula's own integral."""
    is_whole: bool
    """False if much of the integral lies beyond the table, as when it diverges."""
    quantile: Function
    tails: tuple[PowerTail, ...] = ()

    def moment(self, order: int, centre: float = 0) -> float | None:
        """None if the tails are too heavy for it to exist."""
        gaps = self.x - centre
        with np.errstate(all="ignore"):
            terms = np.exp(self.log_weights + order * np.log(np.abs(gaps)))
            total, far = terms.sum(), np.abs(gaps) > min(1e100, np.abs(gaps).max() / 10)
            far &= ~np.isin(np.sign(gaps), [np.sign(tail.end) for tail in self.tails])
            is_cut = np.abs(gaps).max() > 1e14 and terms[far].sum() > 1e-4 * total
            beyond = sum(tail.moment(order) for tail in self.tails)
        if is_cut or not math.isfinite(total + beyond):
            return None
        value = float(terms @ np.sign(gaps) ** order) + beyond
        return value if abs(value) > 1e-10 * total else 0.0


def _highest(log_density: Function, grid: Floats) -> float:
    return highest_point(log_density, np.unique(grid), 14, 1e-3)


def _coordinates(log_density: Function, low: float, high: float, landmarks: Floats) -> OpenRange:
    if math.isfinite(low) or math.isfinite(high):
        return OpenRange(low, high)
    centre = _highest(log_density, np.concatenate([-_DECADES, [0], _DECADES, landmarks]))
    heights = log_density(centre + np.outer([0, -1, 1], _DECADES))
    width = float(_DECADES[(heights[0] - heights.min(axis=0) > 1).argmax()])
    return OpenRange(low, high, centre, width)


def _finite(logs: Floats) -> Floats:
    return np.where(logs < np.inf, logs, -np.inf)


@np.errstate(all="ignore")
def continuous(
    log_density: Function, low: float, high: float, landmarks: Floats
) -> QuadratureTable | None:
    """Adaptive Gauss–Legendre panels. `landmarks` are values near which a peak may hide."""
    support = _coordinates(lambda x: _finite(log_density(x)), low, high, landmarks)
    to_x, log_slope = support.value, support.log_stretch

    def height(t: Floats) -> Floats:
        x = to_x(t)
        return np.where((x > low) & (x < high), _finite(log_density(x) + log_slope(t)), -np.inf)

    coarse = np.linspace(-_FARTHEST, _FARTHEST, 661)
    marked = np.interp(landmarks[(landmarks > low) & (landmarks < high)], to_x(coarse), coarse)
    peak = _highest(height, np.concatenate([coarse, marked]))
    edges = np.concatenate([peak - _STEPS, peak + _STEPS, marked, [peak]])
    edges = np.unique(edges.clip(-_FARTHEST, _FARTHEST))
    for _ in range(16):
        widths = np.diff(edges)[:, None]
        t = edges[:-1, None] + widths * _NODES
        logs = height(t)
        if (top := logs.max()) == -np.inf:
            return None
        areas = np.exp(logs - top) * widths
        masses = areas @ _WEIGHTS
        total = masses.sum()
        rough = np.abs(masses - areas @ _SIMPSON) > 1e-5 * masses + 1e-11 * total
        rough |= masses > total / 25
        if not rough.any() or len(edges) > _MOST_PANELS:
            break
        edges = np.union1d(edges, edges[:-1][rough, None] + widths[rough] * np.arange(1, 6) / 6)
    edges = np.append(t[:, 0], t[-1, -1])
    x, log_total = to_x(t), float(top + np.log(total))
    # What lies within rounding of an end, or at the table's end, has probably been cut short.
    gaps = np.minimum(x - low, high - x)
    is_cut = (np.abs(t) > _FARTHEST - 30) | (gaps < 1e-13 * np.abs(x))
    log_weights = logs + np.log(widths * _WEIGHTS) - log_total
    densities = np.exp(np.append(logs[:, 0], logs[-1, -1]) - log_total)
    inverse = _inverse_distribution(edges, masses / total, densities)
    return QuadratureTable(
        x[:, 1:-1].ravel(),
        log_weights[:, 1:-1].ravel(),
        log_total,
        bool(np.exp(log_weights[is_cut]).sum() < 1e-5),
        lambda u: np.where(u <= 0, low, np.where(u >= 1, high, to_x(inverse(u)))),
        _power_tails(height, to_x, log_total),
    )


def _power_tails(height: Function, to_x: Function, log_total: float) -> tuple[PowerTail, ...]:
    """A moment that only just exists has much of its integral beyond any table."""
    tails = []
    for side in (-1, 1):
        t = side * (_FARTHEST - np.array([200.0, 100, 0]))
        logs, end = height(t), float(to_x(t)[-1])
        inner, index = (-np.diff(logs) / 100).tolist()
        if abs(end) > 1e100 and index > 0 and abs(index - inner) < 1e-9:
            tails.append(PowerTail(end, float(logs[-1]) - log_total - math.log(index), index))
    return tuple(tails)


def _inverse_distribution(edges: Floats, masses: Floats, densities: Floats) -> Function:
    """Monotone Hermite cubics against the normal score, in which both tails are smooth."""
    below = np.append(0, masses.cumsum())
    above = np.append(masses[::-1].cumsum()[::-1], 0)
    scores = np.where(below < 0.5, ndtri(below), -ndtri(above)).clip(-12, 12)
    slopes = np.exp(-(scores**2) / 2) / math.sqrt(2 * math.pi) / densities
    runs = np.diff(scores)
    kept = np.flatnonzero(runs > 0)
    starts, runs, rises = scores[kept], runs[kept], np.diff(edges)[kept]
    first, last = (np.fmin(slopes[kept + side] * runs, 3 * rises) for side in (0, 1))
    cubics = first + last - 2 * rises, 3 * rises - 2 * first - last, first, edges[kept]

    def inverse(u: Floats) -> Floats:
        z = ndtri(u).clip(-12, 12)
        piece = np.maximum(starts.searchsorted(z) - 1, 0)
        along, t = (z - starts[piece]) / runs[piece], np.zeros_like(z)
        for coefficients in cubics:
            t = t * along + coefficients[piece]
        return t

    return inverse


@np.errstate(all="ignore")
def discrete(log_mass: Function, low: float, high: float) -> QuadratureTable | None:
    """Every whole number near the mode, and further out blocks of them that slowly widen."""
    high = min(np.floor(high), 1e15)

    def height(x: Floats) -> Floats:
        return _finite(log_mass(np.round(x).clip(low, high)))

    probes = np.unique(np.round(np.geomspace(1, 1e15, 200)))
    mode = min(round(_highest(height, np.minimum(low - 1 + probes, high))), high)
    around = height(mode + np.outer([-1, 1], probes)).max(axis=0)
    if (top := max(around.max(), height(np.array([mode]))[0])) == -np.inf:
        return None
    reach = 2 * probes[around > top - 150].max(initial=50)
    reach = min(reach, max(mode - low, high - mode) + 1)
    far = np.round(np.exp(np.arange(math.log(2000), math.log(reach) + 0.01, 0.003)))
    distances = np.concatenate([np.arange(min(reach + 1, 2000)), far])
    edges = np.unique(np.concatenate([mode - distances, mode + distances]).clip(low, high + 1))
    sizes = np.diff(edges)
    x = edges[:-1] + (sizes - 1) / 2
    logs = _finite(log_mass(x)) + np.log(sizes)
    log_total = float(top + np.log(np.exp(logs - top).sum()))
    masses = np.exp(logs - log_total)
    below = masses.cumsum()

    def quantile(u: Floats) -> Floats:
        block = np.minimum(below.searchsorted(u), below.argmax())
        share = 1 - (below[block] - u) / np.maximum(masses[block], 1e-300)
        return np.asarray(edges[block] + np.floor(share.clip(0, 1 - 1e-9) * sizes[block]))

    return QuadratureTable(
        x, logs - log_total, log_total, bool(masses[x > 1e13].sum() < 1e-5), quantile
    )
