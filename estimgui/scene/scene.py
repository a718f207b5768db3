"""What a view shows, as plain data: charts and tables, headline numbers, a sentence. No Qt."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from estimgui.model.evaluate import quantity_named
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.model.view import Result
from estimgui.scene.finding import Finding
from estimgui.scene.marks import Chart, Role
from estimgui.scene.motion import Motion
from estimgui.stats.arrays import Ints
from estimgui.text.numbers import show


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of text. Give at most about 200 rows, and say so in the title if there are more."""

    id: str
    """Unique among its scene's charts and tables, and public: lessons name it."""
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
    hint: str = ""
    """What to type here. It shows only while the table can be edited."""
    answers: Sequence[int] = ()
    """Columns that "Hide the answer" blanks."""
    observations: Ints | None = None
    """`sample.rows`, if each row is an observation: see `Mark.observations`."""


@dataclass(frozen=True)
class Split:
    across: bool
    items: Sequence["PaneLayout"]
    weights: Sequence[float]


PaneLayout = Chart | Grid | Split


def row(*items: PaneLayout, weights: Sequence[float] | None = None) -> Split:
    return Split(True, items, weights or [1] * len(items))


def stack(*items: PaneLayout, weights: Sequence[float] | None = None) -> Split:
    return Split(False, items, weights or [1] * len(items))


def panes(layout: PaneLayout) -> Iterator[Chart | Grid]:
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
    _: KW_ONLY
    id: str
    """The name of the quantity that it shows."""
    formula: str = ""
    """What it shows, where that is a function of the quantity, such as `exp(loglik)`."""


def headline(
    result: Result,
    quantity: str,
    label: str,
    *,
    write: Callable[[Any], str] = show,
    note: str = "",
    role: Role | None = None,
    formula: str = "",
) -> Headline:
    """The value is looked up by name, such as `mle` or `mle[0]`, so it is what `run` prints.

    `write` only formats it: as a percentage, as an interval, or with more digits.
    """
    value = write(quantity_named(result.quantities, quantity))
    return Headline(label, value, note, role, id=quantity, formula=formula)


@dataclass(frozen=True)
class Action:
    """A button under the charts: from the current settings to the changes."""

    label: str
    apply: Callable[[Any], Changes]
    enabled: bool = True
    key: str = ""
    """A letter that presses it too. Name it in the label."""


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
    layout: PaneLayout
    headlines: Sequence[Headline]
    findings: Sequence[Finding]
    """What the picture shows: one to three sentences, about 200 characters together."""
    _: KW_ONLY
    main: Collection[str] = ()
    """Ids of the panes that show without Details; by default the first.

    Name several only where the view's point is the link between them.
    """
    main_numbers: Collection[str] = ()
    """Ids of up to three headlines that show without Details; by default the first three."""
    actions: Sequence[Action | Play] = ()
    motion: Motion | None = None
    sliders: Mapping[str, Sequence[SliderHint]] = field(default_factory=dict)
    """By setting: one hint, or one for each component of a Vector."""
    explains: Collection[str] = ()
    """Ids of notices that the sentence or a headline already says, so the window omits them."""

    @property
    def sentence(self) -> str:
        return " ".join(finding.sentence for finding in self.findings)


Draw = Callable[[Any, Sample, Any], Scene]
"""From a view's settings, sample and result to its scene."""


def map_panes(layout: PaneLayout, change: Callable[[Chart | Grid], Chart | Grid]) -> PaneLayout:
    if isinstance(layout, Split):
        return replace(layout, items=[map_panes(item, change) for item in layout.items])
    return change(layout)


def pruned(layout: PaneLayout, ids: Collection[str]) -> PaneLayout | None:
    """With only the panes that `ids` names."""
    if not isinstance(layout, Split):
        return layout if layout.id in ids else None
    pairs = zip(layout.items, layout.weights, strict=True)
    kept = [(left, weight) for item, weight in pairs if (left := pruned(item, ids))]
    if len(kept) < 2:
        return kept[0][0] if kept else None
    return replace(layout, items=[item for item, _ in kept], weights=[w for _, w in kept])


MOST_MAIN_NUMBERS = 3


def without_details(scene: Scene) -> Scene:
    """The main plot, and up to three numbers without their small print."""
    layout = pruned(scene.layout, scene.main) or next(panes(scene.layout))
    named = [each for each in scene.headlines if each.id in scene.main_numbers]
    numbers = (named or scene.headlines)[:MOST_MAIN_NUMBERS]
    return replace(scene, layout=layout, headlines=[replace(each, note="") for each in numbers])
