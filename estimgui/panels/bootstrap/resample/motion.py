"""Points travel from the sample to a resample, whose estimate falls into the histogram."""

from dataclasses import replace

import numpy as np

from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.resample.charts import ShownResample
from estimgui.scene.marks import Points
from estimgui.scene.motion import Motion, Places, SampleAnimation
from estimgui.stats.sampling.histogram import Bins, places_in_line


def motion_of(shown: ShownResample, bins: Bins, has_dots: bool) -> Motion | None:
    """`has_dots` says whether the histogram is still made of dots."""
    found = shown.found
    if not shown.layout.has_dots or found.settings.is_unpaired:
        return None

    def animation(index: int) -> SampleAnimation:
        one, values = replace(shown, index=index, draws=None), found.values[: index + 1]
        (x, y), drawn = one.points
        cells, chart = bins.index(values), one.resample_chart()
        is_inside = (values >= bins.reach[0]) & (values <= bins.reach[1])
        across, up = np.where(is_inside, bins.centre(cells), values), places_in_line(cells) + 0.5
        earlier = Points(across[:-1][is_inside[:-1]], up[:-1][is_inside[:-1]], size=10, readout="x")
        return SampleAnimation(
            Places("sample", x[one.picks], y[one.picks]),
            Places("resample", *drawn),
            float(values[-1]) if one.layout.statistic.location else None,
            wording.quantity_of(found),
            Places("distribution", across[-1], up[-1]),
            chart.title,
            [mark for mark in chart.marks if isinstance(mark, Points)],
            {"distribution": [earlier] * has_dots},
        )

    return Motion("resamples", animation)
