"""What a view shows, as plain data: charts and tables, headline numbers, a sentence. No Qt."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from estimgui.session.sample import Sample
from estimgui.session.settings import Changes
from estimgui.ui.plot.marks import Chart, Role


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of text. Give at most about 200 rows, and say so in the title if there are more."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    _: KW_ONLY
    footer: Sequence[str] | None = None
    """A last row in bold, for totals."""
    highlight: int | None = None
    """A row to tint and keep in sight."""
    editable: Sequence[int] = ()
    edit: Callable[[int, int, str], Changes] | None = None
    """From row, column and typed text to the changes; it may raise InputError."""
    remove: Callable[[int], Changes] | None = None
    answers: Sequence[int] = ()
    """Columns that "Hide the answer" blanks."""


@dataclass(frozen=True)
class Split:
    across: bool
    items: Sequence["Layout"]
    weights: Sequence[float]


Layout = Chart | Grid | Split


def row(*items: Layout, weights: Sequence[float] | None = None) -> Split:
    return Split(True, items, weights or [1] * len(items))


def stack(*items: Layout, weights: Sequence[float] | None = None) -> Split:
    return Split(False, items, weights or [1] * len(items))


def panes(layout: Layout) -> Iterator[Chart | Grid]:
    if isinstance(layout, Split):
        for item in layout.items:
            yield from panes(item)
    else:
        yield layout


@dataclass(frozen=True)
class Headline:
    """Five share about 720 pixels: about 20 characters of label or note, and 13 of value."""

    label: str
    value: str
    note: str = ""
    """Small print beneath, such as "exact 0.160"."""
    role: Role | None = None
    """Shows the colour of the mark that it belongs to."""


@dataclass(frozen=True)
class Action:
    """A button under the charts: from the current settings to the changes."""

    label: str
    apply: Callable[[Any], Changes]
    enabled: bool = True


@dataclass(frozen=True)
class Play:
    """A Play/Pause button that counts the whole-number setting `key` up to `last`."""

    key: str
    first: int
    last: int
    per_second: float = 4
    label: str = "Play"


@dataclass(frozen=True)
class SliderHint:
    """What only the result knows about a slider."""

    span: tuple[float, float] | None = None
    value: float | None = None
    """What an AutoNumber or AutoVector that is None came to."""
    landmark: tuple[float, str] | None = None
    """A tick on the slider, and a word or two for it."""


@dataclass(frozen=True, eq=False)
class Scene:
    layout: Layout
    headlines: Sequence[Headline]
    sentence: str
    """Reads the picture, in at most about 190 characters."""
    _: KW_ONLY
    actions: Sequence[Action | Play] = ()
    sliders: Mapping[str, Sequence[SliderHint]] = field(default_factory=dict)
    """By setting: one hint, or one for each component of a Vector."""
    explains: Collection[str] = ()
    """Ids of notices that the sentence or a headline already says, so the window omits them."""


Draw = Callable[[Any, Sample, Any], Scene]
"""From a view's settings, sample and result to its scene."""


def map_panes(layout: Layout, change: Callable[[Chart | Grid], Chart | Grid]) -> Layout:
    if isinstance(layout, Split):
        return replace(layout, items=[map_panes(item, change) for item in layout.items])
    return change(layout)
