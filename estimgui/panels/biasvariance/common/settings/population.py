"""Where the samples come from: a known curve plus noise, or a table treated as the population."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.common.rows import response_column
from estimgui.model.common.simulation import sample_size_setting, table_population_notice
from estimgui.model.fields import Choice, Number, Numbers, Scale
from estimgui.model.formula import Formula
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    example_choice,
    is_simulated,
    source_choice,
    typed_columns,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.draws import uniforms
from estimgui.stats.smoothing.decomposition import Experiment
from estimgui.stats.smoothing.smoothers import Curves
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count, show


def even_points(n: int) -> Floats:
    """From −1 to 1, and symmetric to the last bit."""
    return (2.0 * np.arange(n) - (n - 1)) / (n - 1)


SCORED = even_points(50)
# The two extra points keep a step upright.
PLOTTED = np.sort(np.append(even_points(80), [-1e-9, 1e-9]))
KNOTS = even_points(41)
FEWEST_ROWS = 4
_MOST_SLICES = 30
_LEAST_RANGE = 1e-100
_LARGEST_HEIGHT = 1e6


@dataclass(frozen=True)
class TrueCurve:
    label: str
    curve: Curves
    parity: Literal["odd", "even"] | None


TRUTHS = {
    "sine": TrueCurve("sin(2x), odd", lambda x: np.sin(2 * x), "odd"),
    "cosine": TrueCurve("cos(3x), even", lambda x: np.cos(3 * x), "even"),
    "wave": TrueCurve("sin(6x), odd", lambda x: np.sin(6 * x), "odd"),
    "line": TrueCurve("A straight line", lambda x: x, "odd"),
    "step": TrueCurve("A step", np.sign, "odd"),
}


@lru_cache(maxsize=4)
def _typed_curve(expression: Expression) -> TrueCurve:
    def curve(x: Floats) -> Floats:
        heights = np.array(expression({"x": x}))
        if len(faulty := x[~(np.abs(heights) <= _LARGEST_HEIGHT)]):
            raise InputError(
                f"The true curve is undefined or beyond ±{_LARGEST_HEIGHT:,.0f} at x = "
                f"{show(faulty[0])}; type one that has a smaller value at every x from −1 to 1."
            )
        return heights

    heights = curve(even_points(2001))
    rounding = 1e-14 * np.abs(heights).max()
    is_odd, is_even = (np.abs(heights + sign * heights[::-1]).max() < rounding for sign in (1, -1))
    return TrueCurve("Type your own", curve, "odd" if is_odd else "even" if is_even else None)


@dataclass(frozen=True)
class PredictorScale:
    """Fits work on x from −1 to 1. This is what those ends stand for."""

    low: float = -1.0
    high: float = 1.0
    x_name: str = "x"
    y_name: str = "y"

    def to_data(self, x: Floats) -> Floats:
        return self.low + (x + 1) / 2 * (self.high - self.low)

    def to_unit(self, x: Floats) -> Floats:
        return (x - self.low) / (self.high - self.low) * 2 - 1


UNIT_SCALE = PredictorScale()


@dataclass(frozen=True)
class CurvePopulation:
    truth: Curves
    noise: float
    key: Hashable
    """Equal for equal truths."""
    parity: str | None = None
    x_scale: PredictorScale = UNIT_SCALE
    notices: tuple[Notice, ...] = ()
    is_drawn: bool = False


def design_setting(when: Callable[[DataSettings], bool] | None = None) -> Choice:
    return Choice(
        "even",
        "Spacing of x",
        "Where y is measured. Random x values are drawn once, and every sample shares them.",
        {"even": "Even", "random": "Random"},
        when=when,
        more=True,
    )


class CurveSettings(DataSettings):
    source = source_choice(label="Population")
    example = example_choice("motorcycle")
    typed = typed_columns(
        {
            "x": range(1, 17),
            "y": [12, 21, 24, 35, 33, 41, 46, 43, 49, 44, 47, 40, 42, 33, 34, 25],
        }
    )
    x = ColumnChoice("", "Predictor x", "The column on the horizontal axis.")
    y = response_column(last=True)
    truth = Choice(
        "sine",
        "True curve",
        "The curve that generates the data. Choose “Drawn by you” to draw on the chart.",
        {name: truth.label for name, truth in TRUTHS.items()}
        | {"drawn": "Drawn by you", "custom": "Type your own"},
        when=is_simulated,
    )
    formula = Formula(
        "1 / (1 + 25x^2)",
        "Formula",
        "The height of the true curve, for x from −1 to 1.",
        Vocabulary(("x",)),
        {
            "Runge's function": "1 / (1 + 25x^2)",
            "A cubic": "2x^3 - x",
            "A corner": "abs(x)",
            "Exponential growth": "exp(2x) / 4",
            "A fading wave": "exp(-x) sin(5x) / 2",
            "A jump": "if(x < 0.3, 0, 1)",
        },
        when=lambda s: is_simulated(s) and s.truth == "custom",
    )
    drawn = Numbers(
        tuple(np.round(1.8 * np.exp(-12 * (KNOTS + 0.3) ** 2) - 0.7, 3).tolist()),
        "Drawn curve",
        "Its heights at evenly spaced x from −1 to 1.",
        Scale((-3, 3)),
        (2, 1000),
        when=lambda s: is_simulated(s) and s.truth == "drawn",
        control=False,
    )
    n = sample_size_setting(20, Scale((5, 200), limits=(2, 2000), log=True))
    noise = Number(
        0.3,
        "Noise SD σ",
        "How far the points scatter about the true curve.",
        Scale((0.02, 1), limits=(0.001, 10), log=True),
        when=is_simulated,
    )
    design = design_setting()

    def reseed_label(self) -> str:
        return "New sample"

    def population(self, sample: Sample) -> CurvePopulation:
        if not is_simulated(self):
            return _tables.get(sample, lambda: _table_population(sample))
        if known := TRUTHS.get(self.truth):
            return CurvePopulation(known.curve, self.noise, self.truth, known.parity)
        if self.truth == "custom":
            expression = CurveSettings.formula.read(self)
            typed = _typed_curve(expression)
            return CurvePopulation(typed.curve, self.noise, expression, typed.parity)
        knots, heights = even_points(len(self.drawn)), np.array(self.drawn)
        return CurvePopulation(
            lambda x: np.interp(x, knots, heights), self.noise, self.drawn, is_drawn=True
        )

    def experiment(self, population: CurvePopulation, n: int) -> Experiment:
        x = even_points(n) if self.design == "even" else 2 * uniforms(self.seed, n, "x") - 1
        return Experiment(x, population.truth(x), population.noise, self.seed)


def paired_columns(sample: Sample) -> tuple[Floats, Floats]:
    """x and y, if a curve can be fitted to them."""
    if len(sample) < FEWEST_ROWS:
        raise InputError(
            f"The data have {count(len(sample), 'complete row')}; give at least {FEWEST_ROWS}."
        )
    for key in "xy":
        if np.ptp(sample[key]) == 0:
            raise InputError(
                f"Column {sample.name(key)!r} is {show(sample[key][0])} in every row; "
                "choose a column that varies."
            )
    if np.ptp(sample["y"]) < _LEAST_RANGE:
        raise InputError(
            f"Column {sample.name('y')!r} varies by under {_LEAST_RANGE:g}, which is too little "
            "to square; rescale it."
        )
    return sample["x"], sample["y"]


_tables: Memo[CurvePopulation] = Memo(1)


def _table_population(sample: Sample) -> CurvePopulation:
    """The truth joins the means of about √rows slices of equal count; equal x stay together."""
    x, y = paired_columns(sample)
    ordered = np.sort(x)
    slices = min(_MOST_SLICES, round(len(x) ** 0.5))
    # A slice starts at each cut; with the lowest x left out, none is empty.
    cuts = np.unique(ordered[np.arange(1, slices) * len(x) // slices])
    cuts = np.unique(np.maximum(cuts, ordered[ordered > ordered[0]][0]))
    member = np.searchsorted(cuts, x, side="right")
    sizes = np.bincount(member)
    starts = np.append(ordered[0], cuts)
    knots = starts + np.bincount(member, x - starts[member]) / sizes
    heights = np.bincount(member, y) / sizes
    x_scale = PredictorScale(float(knots[0]), float(knots[-1]), sample.name("x"), sample.name("y"))
    # Rows beyond the outer means lie off the curve's ends, and so say nothing about the noise.
    inside = (x >= knots[0]) & (x <= knots[-1])
    scatter = (y - np.interp(x, knots, heights))[inside]
    noise = float(np.sqrt(np.mean(scatter**2) * len(x) / (len(x) - len(knots))))
    if noise <= 1e-12 * np.abs(y).max():
        raise InputError(
            f"Column {x_scale.y_name!r} follows {x_scale.x_name!r} with no scatter, so every "
            "sample would be the same; choose other columns."
        )
    text = (
        f"The true curve joins the means of {len(knots)} slices of {x_scale.x_name}, and the noise "
        f"is normal with the rows' SD about it, {show(noise)}."
    )
    inner = x_scale.to_unit(knots)
    notices = (table_population_notice(len(x), text),)
    return CurvePopulation(
        lambda at: np.interp(at, inner, heights), noise, sample, None, x_scale, notices
    )
