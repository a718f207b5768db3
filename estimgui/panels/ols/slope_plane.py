"""The chart of one slope against the other."""

from estimgui.panels.ols.pair import PairSettings
from estimgui.session.kit.rows import is_simulated
from estimgui.session.sample import Sample
from estimgui.ui.plot.marks import Axis, Chart, Mark

# The frame is never tighter than this around the truth, so a small cloud looks small.
_LEAST_REACH = 1.4


def slope_plane(
    title: str, settings: PairSettings, sample: Sample, marks: list[Mark], per: str = ""
) -> Chart:
    simulated = is_simulated(settings)
    across, up = (
        Axis(
            f"Slope of {sample.name(key)}{per}",
            include=(true - _LEAST_REACH, true + _LEAST_REACH) if simulated else (),
        )
        for key, true in zip(("x1", "x2"), settings.truth, strict=True)
    )
    return Chart(title, across, up, marks)
