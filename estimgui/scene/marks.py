"""What a chart is made of, as plain data in the data's own units. No Qt.

The plot layer owns colour, non-finite values (left as gaps), log axes, clipping, ranges, the
legend, the arrowheads for marks that are off the chart, the text description and export.
All text is plain text.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from numpy.typing import ArrayLike

from estimgui.model.settings import Changes
from estimgui.stats.arrays import Floats, Ints

Role = Literal[
    "data",  # slate: observations, and what is read straight off them, such as the likelihood
    "truth",  # green, dashed: what generated the data
    "estimate",  # blue: the fit, the estimator, the posterior
    "prior",  # purple, dash-dot
    "theory",  # ink, dotted: exact values, formulas, bounds, approximations
    "guess",  # orange: what the student chooses
    "error",  # red: residuals, misses, total error
    "muted",  # light grey: context
    "rival1",  # teal, magenta, gold and brown, each with its own dashes:
    "rival2",  # further estimators, optimizers or methods that compete with "estimate"
    "rival3",
    "rival4",
    "bias",  # the two parts of the mean squared error
    "variance",
]
SERIES: tuple[Role, ...] = ("estimate", "rival1", "rival2", "rival3", "rival4")
LineStyle = Literal["solid", "dash", "dot", "dashdot"]
Weight = Literal["thin", "normal", "thick"]
Shape = Literal["circle", "square", "diamond", "triangle", "cross", "star"]
Along = Literal["x", "y", "xy"]
Move = Callable[[float, float], Changes]


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    role: Role = "estimate"
    label: str = ""
    """Its legend entry. Keep it short, and keep changing numbers out of it."""
    line: LineStyle | None = None
    """By default, the role's own."""
    weight: Weight = "normal"
    """Thin lines are several times cheaper to paint."""
    opacity: float | None = None
    fit: bool = True
    """Whether automatic axes make room for it."""
    answer: bool = False
    """Hidden by "Hide the answer", as is everything in the role of truth."""
    arrives: bool = False
    """Held back while the scene's motion plays, because it shows where the motion ends."""
    observations: Ints | None = None
    """`sample.rows`, if it has one point, segment, bar or square for each. Pointing at one then
    highlights that observation in every chart and table that has it."""
    readout: Literal["xy", "x", "y", ""] = "xy"
    """Which coordinates pointing at it reports. Leave out one that only arranges the marks."""


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class Bundle(Mark):
    """Many faint thin curves, a row of `y` each. `x` is one shared row, or a row each."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    filled: bool = False
    """For closed level lines, one inside another: bands that deepen towards the innermost."""


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Separate lines; the four ends broadcast against each other."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the whole chart, at `x` or at `y`."""

    x: float | None = None
    y: float | None = None


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """`x` and `y` broadcast. Thousands of points are drawn as a density, all of them counted."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    role: Role = "data"
    size: float = 8
    shape: Shape = "circle"
    hollow: bool = False
    move: Callable[[int, float, float], Changes] | None = None
    """Makes each point draggable: from its index and new place to the changes."""
    remove: Callable[[int], Changes] | None = None
    """On a right click, or Delete."""


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Rectangles; the four sides broadcast, so they stack and lie down too."""

    left: ArrayLike
    right: ArrayLike
    top: ArrayLike
    bottom: ArrayLike = 0.0
    _: KW_ONLY
    bin_width: float | None = None
    """For a histogram of counts, whose pinned ghost is scaled to match."""


@dataclass(frozen=True, eq=False)
class Squares(Mark):
    """True squares on screen, each standing on the vertical side from `y0` to `y1` at `x`."""

    x: ArrayLike
    y0: ArrayLike
    y1: ArrayLike


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves. An infinite `low` or `high` reaches the chart's edge."""

    x: ArrayLike
    high: ArrayLike
    low: ArrayLike = 0.0


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon."""

    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class HeatMap(Mark):
    """`z[row, column]` at `y[row]`, `x[column]`, evenly spaced; higher is a deeper tint."""

    x: Floats
    y: Floats
    z: Floats


@dataclass(frozen=True, eq=False)
class Contours(Mark):
    """Level lines of `z[row, column]`. For an ellipse, a Curve or Bundle is exact and cheaper."""

    x: Floats
    y: Floats
    z: Floats
    levels: ArrayLike
    _: KW_ONLY
    weight: Weight = "thin"
    filled: bool = False
    """Bands in place of lines, which deepen towards the lowest level."""


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """A few words on the `side` of a point, nudged to stay inside the chart."""

    x: float
    y: float
    text: str
    side: Literal["above", "below", "left", "right", "centre"] = "above"
    _: KW_ONLY
    role: Role = "theory"
    fit: bool = False


@dataclass(frozen=True, eq=False)
class Handle(Mark):
    """Something to drag. With `y` None it is a vertical line; with `x` None, a horizontal one.

    `name` says what it is, and is unique in its chart. What `move` returns is clamped to the
    settings' limits and rounded for whole-number settings.
    """

    name: str
    x: float | None
    y: float | None
    move: Move
    along: Along = "xy"
    _: KW_ONLY
    role: Role = "guess"
    """The colour of its line. The knob looks the same on every handle."""

    @property
    def direction(self) -> Along:
        return "x" if self.y is None else "y" if self.x is None else self.along


@dataclass(frozen=True)
class Axis:
    label: str
    span: tuple[float, float] | None = None
    """Exactly this range. Without it the axis fits the marks, at round numbers."""
    _: KW_ONLY
    include: Sequence[float] = ()
    """Values that a fitted axis always shows. With 0 here, bars stand on the axis."""
    log: bool = False
    whole: bool = False
    """Ticks at whole numbers only."""
    categories: Sequence[str] | None = None
    """Names for the positions 0, 1, 2…; an empty list gives no ticks."""


@dataclass(frozen=True, eq=False)
class Chart:
    """Marks are painted in order, so later ones lie on top."""

    id: str
    """Unique in its scene, and public: lessons name it."""
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    equal: bool = False
    """One unit is as long on both axes, so right angles look right."""
    hint: str = ""
    """What to do here, in a few words: "Drag the points"."""
    click: Move | None = None
    """A click on empty space. Unless `slide` is set, a drag never fires it."""
    slide: bool = False
    """Whether `click` goes on firing while the mouse is dragged."""
    stroke: Callable[[Floats, Floats], Changes] | None = None
    """Freehand drawing: from the whole path so far to the changes."""
    zooms: bool = True
    unzoomed: tuple[tuple[float, float], tuple[float, float]] | None = None
    """Set by the plot layer while zoomed: the x and y spans that the curves were made for."""
