"""The chart of one slope against the other."""

from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.panels.ols.common.settings import TwoPredictorSettings
from estimgui.scene.marks import Axis, Chart, Mark

# The frame is never tighter than this around the truth, so a small spread looks small.
_LEAST_REACH = 1.4


def slope_plane(
    title: str, settings: TwoPredictorSettings, sample: Sample, marks: list[Mark], per: str = ""
) -> Chart:
    simulated = is_simulated(settings)
    across, up = (
        Axis(
            f"Slope of {sample.name(key)}{per}",
            include=(true - _LEAST_REACH, true + _LEAST_REACH) if simulated else (),
        )
        for key, true in zip(("x1", "x2"), settings.truth, strict=True)
    )
    return Chart("slopes", title, across, up, marks)


def truth_label(settings: TwoPredictorSettings) -> str:
    """A table's true slopes are unknown, so its own fit stands in for them."""
    return "Truth" if is_simulated(settings) else "Assumed truth"
