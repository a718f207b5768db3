"""Draws the two operation counts against the number of predictors."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.ols.cost.findings import choose_finding
from estimgui.panels.ols.cost.model import PREDICTORS, CostResult, CostSettings
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Points
from estimgui.scene.scene import Scene, SliderHint, headline
from estimgui.text.numbers import show

_TIMES = {
    "µs": 1e-6,
    "ms": 1e-3,
    "s": 1,
    "minutes": 60,
    "hours": 3600,
    "days": 86_400,
    "years": 31_557_600,
}
_SIZES = {"bytes": 1.0, "kB": 1e3, "MB": 1e6, "GB": 1e9}
_WIDTHS = np.geomspace(*PREDICTORS, 33)


def in_units(value: float, units: dict[str, float]) -> str:
    """In the largest unit of which there are at least one."""
    unit = next((name for name in reversed(units) if value >= units[name]), next(iter(units)))
    return f"{show(float(f'{value / units[unit]:.2g}'))} {unit}"


def draw(settings: CostSettings, sample: Sample, result: CostResult) -> Scene:
    marks = [
        Curve(_WIDTHS, settings.closed_form(_WIDTHS), label="Formula: np² + p³", answer=True),
        Curve(_WIDTHS, settings.descent(_WIDTHS), role="rival1", label="k descent steps: knp"),
        Curve(_WIDTHS, settings.one_step(_WIDTHS), role="muted", label="One step: np"),
        Handle("Predictors p", settings.p, None, lambda x, _: {"p": x}),
        Points(settings.p, result.closed_form, role="estimate", size=10, answer=True),
        Points(settings.p, result.descent, role="rival1", size=10),
    ]
    chart = Chart(
        "operations",
        "Operations, without constant factors",
        Axis("Predictors p", (PREDICTORS[0] / 1.2, PREDICTORS[1] * 1.2), log=True),
        Axis("Operations", include=(1e3, 1e18), log=True),
        marks,
        hint="Drag p",
    )

    def time(operations: float) -> str:
        return f"about {in_units(settings.seconds(operations), _TIMES)}"

    headlines = [
        headline(
            result,
            "closed_form_operations",
            "Formula: operations",
            note=time(result.closed_form),
            role="estimate",
        ),
        headline(
            result,
            "descent_operations",
            "Descent: operations",
            note=time(result.descent),
            role="rival1",
        ),
        headline(result, "break_even_p", "Equal cost at p"),
        headline(
            result,
            "xtx_bytes",
            "Memory for XᵀX",
            write=lambda size: in_units(size, _SIZES),
            note="p² numbers",
        ),
    ]
    tie = (
        (result.break_even, "equal")
        if PREDICTORS[0] <= result.break_even <= PREDICTORS[1]
        else None
    )
    return Scene(
        chart,
        headlines,
        [choose_finding(result)],
        sliders={"p": [SliderHint(landmark=tie)]},
        explains=["too_few_rows"],
    )
