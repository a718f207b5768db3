"""How a sample comes about, as data for the plot layer to play. No Qt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from estimgui.scene.marks import Mark, Role


@dataclass(frozen=True, eq=False)
class Places:
    """Points in the units of the chart with this id. `x` and `y` broadcast."""

    chart: str
    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class SampleAnimation:
    """Values travel from `source` to `sample`, gather into a statistic, and fall to `landing`."""

    source: Places
    sample: Places
    statistic: float | None
    """Where they gather on the sample's x axis. None where it is not on that scale."""
    name: str
    """The statistic's."""
    landing: Places
    title: str
    """For the sample's chart."""
    arrived: Sequence[Mark]
    """What the sample's chart shows once the values are there."""
    earlier: Mapping[str, Sequence[Mark]] = field(default_factory=dict)
    """By chart: what stands in for its `arrives` marks throughout."""
    roles: Sequence[Role] = ()
    """Each value's colour until they have gathered, where it is not that of data."""


@dataclass(frozen=True, eq=False)
class Motion:
    """Played when the whole-number setting `key` rises a little, and nothing else changes."""

    key: str
    animation: Callable[[int], SampleAnimation]
    """For the sample with this index, from 0. It is called only when that sample is played."""
