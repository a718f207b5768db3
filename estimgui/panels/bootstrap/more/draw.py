"""More resamples steady an interval; only more data narrow it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.common.charts.histogram import truth_marks
from estimgui.panels.bootstrap.more.model import GROWTH, MoreResult, MoreSettings, Path
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark
from estimgui.scene.scene import Headline, Scene, row
from estimgui.text.numbers import percent, show

_SIZE_NAMES = ("n", *(f"{factor}n" for factor in GROWTH[1:]))


def _marks(x: ArrayLike, path: Path, truth: float) -> list[Mark]:
    low, high = path.ends.T
    return [
        Band(x, high, low, label="Percentile interval", answer=True),
        Curve(x, low, weight="thin", answer=True),
        Curve(x, high, weight="thin", answer=True),
        Curve(x, path.estimates, label="Estimate"),
        *truth_marks(truth, upright=False),
    ]


def _sentence(settings: MoreSettings, result: MoreResult) -> str:
    first, last = result.by_size.widths[[0, -1]].tolist()
    if not first > 0 or math.isnan(last):
        return "More resamples cannot show a spread that the sample lacks; only more data can."
    start = "More resamples only steady the ends."
    change = f"With {GROWTH[-1]} times the data, the interval is {percent(last / first)} as wide"
    if settings.missed:
        return f"{start} {change}, but more biased data keep the same bias."
    return f"{start} {change}" + (
        "; the √n rule says about 25%." if settings.chosen.is_average else "."
    )


def draw(settings: MoreSettings, sample: Sample, result: MoreResult) -> Scene:
    left, right, found = result.by_resamples, result.by_size, result.found
    seen = np.r_[left.ends.ravel(), right.ends.ravel(), found.estimate]
    ends = float(np.nanmin(seen)), float(np.nanmax(seen))
    resamples, sizes = len(found.values), right.sizes.astype(int)
    margin = 0.05 * (ends[1] - ends[0])
    y = Axis(wording.quantity_of(found), include=(ends[0] - margin, ends[1] + margin))
    return Scene(
        row(
            Chart(
                "more_resamples",
                f"More resamples of one sample of {settings.n:,}",
                Axis(
                    "Resamples",
                    (left.sizes[0], 2 * 10 ** max(3, math.ceil(math.log10(resamples / 2)))),
                    log=True,
                    whole=True,
                ),
                y,
                _marks(left.sizes, left, result.truth),
            ),
            Chart(
                "more_data",
                "More data",
                Axis("Sample size", (-0.1, len(GROWTH) - 0.85), categories=_SIZE_NAMES),
                y,
                _marks(np.arange(len(GROWTH)), right, result.truth),
            ),
        ),
        [
            Headline("Width", show(left.widths[-1]), f"{resamples:,} resamples"),
            *(
                Headline(
                    f"Width, {GROWTH[step]}× the data",
                    show(right.widths[step]),
                    f"n = {sizes[step]:,}",
                )
                for step in (1, 2)
            ),
            wording.error_headline(found),
        ],
        _sentence(settings, result),
        explains=wording.unsaid("percentile"),
    )
