"""The line that minimises a typed loss of the residual e, and the noise that the loss implies."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from estimgui.formulas.evaluation import Evaluator
from estimgui.formulas.expression import Expression, together
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.optimization.simplex import simplex_minimum
from estimgui.stats.progress import in_batches
from estimgui.stats.regression.absolute_loss import fit_absolute_line
from estimgui.stats.regression.least_squares import Line, fit_line
from estimgui.stats.regression.noise_models import is_perfect
from estimgui.text.messages import InputError, Notice

_PAIRS = np.array(list(combinations(range(40), 2))).T
_STRIDES = 2.0 ** np.arange(1, -11, -1)[:, None]
_ANGLES = np.arange(8) * np.pi / 8
_MOST_PIVOTS = 40
_SIZES = np.concatenate([-np.geomspace(1, 1e-4, 100), [0], np.geomspace(1e-4, 1, 100)])
_LOG_STEP = 0.04
_DISTANCES = np.exp(np.arange(-24, 48, _LOG_STEP))


@lru_cache(maxsize=4)
def _derivatives(expression: Expression) -> Evaluator:
    slope = expression.derivative("e")
    return together(slope, slope.derivative("e"))


@dataclass(frozen=True)
class ResidualLoss:
    """A formula in e, and perhaps in a constant k."""

    expression: Expression
    k: float

    def __call__(self, residuals: Floats) -> Floats:
        return np.asarray(self.expression({"e": residuals, "k": self.k}))

    def derivatives(self, residuals: Floats) -> list[Floats]:
        return _derivatives(self.expression)({"e": residuals, "k": self.k})

    def is_convex(self, reach: float) -> bool:
        """For residuals up to `reach`, as far as a grid can tell."""
        losses = self(at := reach * _SIZES)
        left, middle, right = losses[:-2], losses[1:-1], losses[2:]
        with np.errstate(all="ignore"):
            chords = left + (right - left) * (at[1:-1] - at[:-2]) / (at[2:] - at[:-2])
            return not (middle - chords > 1e-10 * (np.abs(left) + np.abs(right))).any()


class _LineSearch:
    """A line is (height at the mean x, rise over one SD of x), measured from the median line."""

    def __init__(self, loss: ResidualLoss, x: Floats, y: Floats, base: Line) -> None:
        self.loss, self.base, self.centre, self.spread = loss, base, x.mean(), x.std()
        self.z, self.e = (x - self.centre) / self.spread, y - base.at(x)
        self.scale = max(float(np.abs(self.e).mean()), 1e-9 * float(np.abs(y).max())) or 1.0
        if is_perfect(base, x, y):
            self.e, self.scale = 0 * y, float(np.ptp(y)) or 1.0

    def line(self, point: Floats) -> Line:
        slope = float(point[1] / self.spread)
        return Line(
            float(self.base.intercept + point[0] - slope * self.centre), self.base.slope + slope
        )

    def residuals(self, points: Floats) -> Floats:
        return np.asarray(self.e - points[..., :1] - points[..., 1:] * self.z)

    def heights(self, points: Floats) -> Floats:
        sums = in_batches(lambda part: self.loss(self.residuals(part)).sum(1), points, len(self.e))
        return np.where(np.isnan(sums), np.inf, sums / len(self.e))

    def height(self, point: Floats) -> float:
        return float(self.heights(point[None])[0])

    def through_pairs(self, rows: Ints) -> Floats:
        """A loss with a corner at 0 often has its best line through two points."""
        first, second = rows[_PAIRS[:, _PAIRS[1] < len(rows)]]
        rises = (self.e[first] - self.e[second]) / (self.z[first] - self.z[second])
        lines = np.column_stack([self.e[first] - rises * self.z[first], rises])
        return np.asarray(lines[np.isfinite(rises)])

    def newton(self, point: Floats) -> Floats:
        powers, level = self.z ** np.arange(3)[:, None], self.height(point)
        for _ in range(20):
            slopes, bends = self.loss.derivatives(self.residuals(point))
            a, b, c = (powers @ bends).tolist()
            if not (a > 0 and a * c - b * b > 1e-12 * a * a):
                break
            step = np.array([[c, -b], [-b, a]]) @ (powers[:2] @ slopes) / (a * c - b * b)
            if np.abs(step).max() < 1e-6 * self.scale:
                is_sound = self.height(point + step) <= level + 1e-13 * abs(level)
                return np.asarray(point + step) if is_sound else point
            heights = self.heights(tried := point + _STRIDES * step)
            if not heights.min() < level:
                break
            point, level = tried[heights.argmin()], float(heights.min())
        return point

    def rise_around(self, point: Floats, share: float) -> float:
        """The least relative rise a short way off. Creases run where the line turns on a point."""
        pivots = self.z[np.argsort(np.abs(self.residuals(point)))[:_MOST_PIVOTS]]
        angles = np.concatenate([_ANGLES, np.arctan2(1, -pivots)])
        steps = share * self.scale * np.column_stack([np.cos(angles), np.sin(angles)])
        heights = self.heights(point + np.vstack([[0, 0], steps, -steps]))
        return float((heights[1:].min() - heights[0]) / (abs(heights[0]) or 1e-100))

    def is_bottom(self, point: Floats) -> bool:
        return self.rise_around(point, 1e-7) >= -1e-14

    def bottom(self, start: Floats) -> Floats:
        point = self.newton(start)
        for _ in range(12):
            if self.is_bottom(point):
                return point
            nearest = np.argsort(np.abs(self.residuals(point)))[:16]
            lines = np.vstack([point, self.through_pairs(nearest)])
            if not (best := self.heights(lines).argmin()):
                break
            point = lines[best]
        return self.newton(simplex_minimum(self.height, point, 0.1 * self.scale))

    def lowest(self, starts: Floats, is_convex: bool) -> Floats:
        # Any bottom of a convex loss is the lowest, so the first that is found will do.
        if is_convex:
            point = self.newton(starts[self.heights(starts).argmin()])
            if self.is_bottom(point):
                return point
        n = len(self.e)
        rows = np.unique(np.linspace(0, n - 1, 40 if n <= 40 else 16).astype(int))
        heights = self.heights(starts := np.vstack([starts, self.through_pairs(rows)]))
        if not np.isfinite(heights.min()):
            raise InputError(
                "The loss is undefined or infinite at some of these residuals; use one that has a "
                "value at every residual e."
            )
        order = np.argsort(heights)[: 1 if is_convex else 4]
        return min((self.bottom(starts[index]) for index in order), key=self.height)


NO_BEST_LINE = Notice(
    "no_best_line",
    "A line far from the data has a loss at least as low as any line near them, so there is no "
    "best fit. Use a loss that rises on both sides of its lowest point.",
)


@np.errstate(all="ignore")
def fit_typed_loss(loss: ResidualLoss, x: Floats, y: Floats) -> tuple[Line | None, list[Notice]]:
    """For an x that varies."""
    median, mean = fit_absolute_line(x, y), fit_line(x, y)
    assert median and mean
    search = _LineSearch(loss, x, y, median)
    tilt = (mean.slope - median.slope) * search.spread
    is_convex = loss.is_convex(3 * float(np.abs(search.e).max()) or 1.0)
    best = search.lowest(np.array([[0, 0], [search.e.mean(), tilt]]), is_convex)
    far = 1e6 * max(search.scale, 1)
    shifts = np.outer([0, 1e-7 * search.scale, far, -far], [1, 0])
    level, beside, *far_off = search.heights(best + shifts)
    if level < -1 and not abs(beside / level - 1) < 0.01:
        raise InputError(
            "The loss falls without limit near one value of e; use one that has a lowest value."
        )
    if not min(far_off) > level or np.abs(best).max() > 1000 * far:
        return None, [NO_BEST_LINE]
    notices = []
    if abs(search.rise_around(best, 1e-3)) < 1e-14:
        notices.append(Notice("tied_lines", "Other lines have the same loss; this is one."))
    if not is_convex:
        text = "This loss is not convex, so it can have several minima. This is the lowest found."
        notices.append(Notice("not_convex", text))
    return search.line(best), notices


@dataclass(frozen=True)
class ImpliedNoise:
    """The density that is proportional to exp(−loss(e) / scale), at the most likely scale."""

    loss: ResidualLoss
    scale: float
    lowest: float
    log_area: float
    """Of exp(−(loss(e) − lowest) / scale)."""
    ends: tuple[float, float]
    """Its 1% and 99% quantiles."""

    def log_density(self, residuals: Floats) -> Floats:
        return (self.lowest - self.loss(residuals)) / self.scale - self.log_area


LOSS_DOES_NOT_GROW = Notice(
    "loss_does_not_grow",
    "The loss does not keep growing for large residuals, so exp(−loss) has an infinite area and "
    "is not a density.",
)
LOSS_UNDEFINED = Notice(
    "loss_undefined", "The loss is undefined at some residuals, so it gives no noise density."
)
LOSS_OSCILLATES = Notice(
    "loss_oscillates",
    "The loss keeps falling back at large residuals, so exp(−loss) may have an infinite area. No "
    "noise density is shown.",
)
NO_SCALE = Notice(
    "no_noise_scale", "No scale of the noise has the highest likelihood for these residuals."
)


@np.errstate(all="ignore")
def implied_noise(loss: ResidualLoss, residuals: Floats) -> ImpliedNoise | Notice:
    """The likelihood is highest at the scale where the expected loss equals the mean loss."""
    near = np.append(0, residuals)
    centre = near[loss(near).argmin()]
    # Steps that grow with the distance resolve a corner at the centre and a heavy tail alike.
    distances = (np.abs(residuals - centre).mean() or 1.0) * _DISTANCES
    at = centre + np.concatenate([-distances[::-1], distances])
    widths, losses = _LOG_STEP * np.concatenate([distances[::-1], distances]), loss(at)
    if np.isnan(losses).any() or (lowest := float(losses.min())) == -math.inf:
        return LOSS_UNDEFINED
    inner = round(10 / _LOG_STEP)
    growth = min(
        math.inf if losses[end] == math.inf else losses[end] - losses[before]
        for end, before in ((0, inner), (-1, -1 - inner))
    )
    if not growth > 1e-6 * abs(losses[inner] - lowest) and growth != math.inf:
        return LOSS_DOES_NOT_GROW
    # The grid steps over the narrow dips of such a loss, and they may hold an infinite area.
    tails = np.array([losses[2 * inner :: -1], losses[-2 * inner - 1 :]]) - lowest
    if (tails < 0.01 * np.maximum.accumulate(tails, axis=1)).any():
        return LOSS_OSCILLATES
    wanted = float(loss(residuals).mean()) - lowest
    if not wanted > 0:
        return NO_SCALE
    excess = np.minimum((losses - lowest) / wanted, 1e100)
    log_rate, low, high = 0.0, -30.0, 30.0
    for _ in range(60):
        exponents = math.exp(log_rate) * excess
        masses = widths * np.exp(-exponents, out=np.zeros(len(at)), where=exponents < 700)
        shares = masses / masses.sum()
        expected = shares @ excess
        if abs(gap := np.log(expected)) < 1e-10:
            break
        low, high = (log_rate, high) if gap > 0 else (low, log_rate)
        ahead = log_rate + gap * expected / (math.exp(log_rate) * shares @ (excess - expected) ** 2)
        log_rate = ahead if low < ahead < high else (low + high) / 2
    if not abs(gap) < 1e-10 or max(shares[0], shares[-1]) > 1e-7:
        return NO_SCALE
    first, last = np.interp([0.01, 0.99], shares.cumsum() - shares / 2, at).tolist()
    scale = wanted / math.exp(log_rate)
    return ImpliedNoise(loss, scale, lowest, math.log(masses.sum()), (first, last))
