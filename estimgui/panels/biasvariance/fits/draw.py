"""Many fits beside the stacked bias², variance and noise."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import (
    ERROR,
    best_star,
    bias_headline,
    complexity_axis,
    complexity_handle,
    fits_chart,
    new_data_headline,
    simulated_note,
    slider_chart,
    stacked_bands,
)
from estimgui.panels.biasvariance.fits.findings import findings
from estimgui.panels.biasvariance.fits.model import FitsResult, FitsSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Mark, Points, Segments
from estimgui.scene.scene import Scene, SliderHint, headline, row
from estimgui.text.numbers import show


def _bars(result: FitsResult, noise2: float | None) -> list[Mark]:
    left, right, errors = result.levels - 0.38, result.levels + 0.38, result.errors
    total = errors.error
    marks: list[Mark] = [
        Bars(left, right, errors.bias2, role="bias", label="Bias²", fit=False),
        Bars(left, right, total, errors.bias2, role="variance", label="Variance", fit=False),
    ]
    if noise2 is not None:
        marks.append(
            Bars(
                left,
                right,
                total + noise2,
                total,
                role="muted",
                label="Noise",
                opacity=0.3,
                fit=False,
            )
        )
    return marks


def _error_chart(settings: FitsSettings, result: FitsResult) -> Chart:
    complexity, levels, error = settings.complexity, result.levels, result.errors.error
    noise2 = result.repeated.population.noise**2
    stacked = noise2 if settings.show_noise else None
    marks = (
        stacked_bands(levels, result.errors, stacked) if complexity.log else _bars(result, stacked)
    )
    if settings.has_powers:
        names = ["Yours", *(f"{degree + 1:.0f}" for degree in levels[1:])]
        axis = Axis("Terms in a full polynomial", (-0.6, levels[-1] + 0.6), categories=names)
    else:
        axis = complexity_axis(complexity, levels)
    tops = error + (stacked or 0)
    if complexity.log:
        marks.append(Curve(levels, tops, role="error", weight="thin", fit=False))
    at, simulated = result.simulated_levels, result.simulated.error + (stacked or 0)
    reach = 2 * result.simulated.error_se
    marks += [
        Segments(at, simulated - reach, at, simulated + reach, role="data", fit=False),
        Points(at, simulated, label="Simulated", size=5, fit=False),
    ]
    # A huge error leaves through the top rather than flattening the rest, unless it is chosen.
    finite = error[np.isfinite(error)]
    top = noise2
    if len(finite):
        top = np.fmax(min(finite.max(), max(8 * finite.min(), noise2)), error[result.chosen])
    ceiling = 1.12 * (top + (stacked or 0))
    marks, y_axis = as_answer(marks), Axis(ERROR, include=(0, ceiling))
    title = "Exact error on new data" if stacked else "Exact error against the true curve"
    if settings.has_powers:
        return Chart("errors_by_part", title, axis, y_axis, marks)
    star = [] if result.best is None else [best_star(levels[result.best], tops[result.best])]
    handle = complexity_handle(complexity, settings.level)
    return slider_chart(title, axis, y_axis, [*marks, handle, *star], handle)


def draw(settings: FitsSettings, sample: Sample, result: FitsResult) -> Scene:
    errors, chosen = result.errors, result.chosen
    simulated, checked = result.simulated, result.simulated_chosen
    noise2 = result.repeated.population.noise**2
    complexity = settings.complexity
    label = "Best polynomial degree" if settings.has_powers else f"Best {complexity.noun}"
    headlines = [
        bias_headline(result, "bias2", "Bias²", errors.error[chosen]),
        headline(
            result,
            "variance",
            "Variance",
            role="variance",
            note=simulated_note(simulated.variance[checked], simulated.variance_se[checked]),
        ),
        headline(
            result,
            "error",
            "Bias² + variance",
            role="error" if complexity.log else None,
            note=simulated_note(simulated.error[checked], simulated.error_se[checked]),
        ),
        new_data_headline(result, noise2),
        headline(
            result,
            f"best_{complexity.key}",
            label,
            write=lambda level: show(level, 2),
            note="of those plotted",
        ),
    ]
    return Scene(
        row(fits_chart(result.repeated, sample), _error_chart(settings, result)),
        headlines,
        findings(settings, result),
        sliders={"neighbours": [SliderHint((1, settings.n))]},
        main=["fits", "errors", "errors_by_part"],
    )
