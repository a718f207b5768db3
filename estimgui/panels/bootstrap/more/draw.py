"""More resamples steady an interval; only more data narrow it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.common.charts.histogram import truth_marks
from estimgui.panels.bootstrap.more.findings import findings
from estimgui.panels.bootstrap.more.model import GROWTH, IntervalSeries, MoreResult, MoreSettings
from estimgui.scene.marks import Axis, Band, Chart, Curve, Mark
from estimgui.scene.scene import Scene, headline, row

_SIZE_NAMES = ("n", *(f"{factor}n" for factor in GROWTH[1:]))


def _marks(x: ArrayLike, series: IntervalSeries, truth: float) -> list[Mark]:
    low, high = series.ends.T
    return [
        Band(x, high, low, label="Percentile interval", answer=True),
        Curve(x, low, weight="thin", answer=True),
        Curve(x, high, weight="thin", answer=True),
        Curve(x, series.estimates, label="Estimate"),
        *truth_marks(truth, upright=False),
    ]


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
            headline(result, "width_by_sample_size[0]", "Width", note=f"{resamples:,} resamples"),
            *(
                headline(
                    result,
                    f"width_by_sample_size[{step}]",
                    f"Width, {GROWTH[step]}× the data",
                    note=f"n = {sizes[step]:,}",
                )
                for step in (1, 2)
            ),
            wording.error_headline(result),
        ],
        findings(result),
        explains=wording.omitted_notices("percentile"),
        main=["more_resamples", "more_data"],
    )
