"""The three lines on the data, beside the loss that falls and the likelihood that rises."""

import numpy as np

from estimgui.model.evaluate import quantity_named
from estimgui.model.sample import Sample
from estimgui.panels.losses.common.charts import across, data_points
from estimgui.panels.losses.roads.findings import findings
from estimgui.panels.losses.roads.model import (
    LAST_STEP,
    MOST_STEPS,
    FittingMethodsResult,
    FittingMethodsSettings,
    log_likelihood,
)
from estimgui.scene.common.buttons import step_buttons
from estimgui.scene.marks import Axis, Chart, Curve, Mark, Points, Role, Rule
from estimgui.scene.scene import Action, Headline, Play, Scene, SliderHint, headline, row, stack
from estimgui.text.numbers import show


def draw(settings: FittingMethodsSettings, sample: Sample, result: FittingMethodsResult) -> Scene:
    direct = result.direct
    ends = across(sample)
    marks: list[Mark] = []
    # The widest line goes underneath, so that all three show when they coincide.
    if direct.most_likely:
        heights = direct.most_likely.at(ends)
        marks.append(
            Curve(
                ends,
                heights,
                role="rival3",
                line="solid",
                weight="thick",
                label="Likelihood",
                answer=True,
            )
        )
    marks.append(Curve(ends, result.descent.at(ends), line="dash", label="Descent", fit=False))
    if direct.closed_form:
        marks.append(
            Curve(ends, direct.closed_form.at(ends), role="theory", label="Formula", answer=True)
        )
    fits = Chart(
        "fit",
        "Three lines",
        Axis(sample.name("x")),
        Axis(sample.name("y")),
        [*marks, data_points(sample)],
        hint="Drag a point" * sample.is_editable,
    )
    usual = float(sample["y"].std()) or 1.0
    return Scene(
        row(fits, stack(*_criteria(sample, result)), weights=(8, 5)),
        [
            _slope(result, "closed_form", "Slope by formula", "theory"),
            _slope(result, "descent", "Slope by descent", "estimate"),
            _slope(result, "maximum_likelihood", "Slope by likelihood", "rival3"),
        ],
        findings(result),
        actions=[
            *step_buttons(settings, "steps", 0, MOST_STEPS),
            Play("steps", 0, LAST_STEP, per_second=8),
            Action(
                "Use the MLE of σ", lambda s: {"sigma": None}, enabled=settings.sigma is not None
            ),
        ],
        sliders={"sigma": [SliderHint((usual / 20, usual * 5), result.sigma or usual)]},
    )


def _slope(result: FittingMethodsResult, quantity: str, label: str, role: Role) -> Headline:
    intercept = quantity_named(result.quantities, f"{quantity}[0]")
    note = "" if intercept is None else f"intercept {show(intercept, 5)}"
    return headline(
        result, f"{quantity}[1]", label, write=lambda slope: show(slope, 5), note=note, role=role
    )


def _criteria(sample: Sample, result: FittingMethodsResult) -> list[Chart]:
    """Both against the slope of a line through the point of means, which descent never leaves."""
    problem, path, best = result.direct.problem, result.path, result.direct.closed_form
    per_sd = float(problem.to_units[1, 1])
    middle = best.slope if best else 0.0
    reach = max(1.2 * abs(middle), 0.5 * float(sample["y"].std()) * per_sd) or 1.0
    slopes = np.linspace(middle - reach, middle + reach, 61)
    heights = np.full_like(slopes, path.positions[0, 0])
    errors = problem.surface.loss(np.column_stack([heights, slopes / per_sd]))
    formula: list[Mark] = [Rule(x=middle, role="theory", answer=True)] if best else []
    visited = path.positions[:, 1] * per_sd
    down: list[Mark] = [
        Curve(slopes, errors, role="data"),
        *formula,
        Points(visited[:LAST_STEP], path.losses[:LAST_STEP], role="estimate", size=5),
        Points(visited[-1], path.losses[-1], role="estimate", size=11),
    ]
    up = list(formula)
    if result.sigma:
        up.append(
            Curve(
                slopes, log_likelihood(errors, len(sample), result.sigma), role="data", answer=True
            )
        )
        if likeliest := result.direct.most_likely:
            top = log_likelihood(errors.min(), len(sample), result.sigma)
            up.append(
                Points(likeliest.slope, top, role="rival3", shape="diamond", size=12, answer=True)
            )
    x_axis = Axis("Slope", include=slopes[[0, -1]].tolist())
    return [
        Chart(
            "loss", "The loss of each slope", x_axis, Axis("Mean squared error", include=[0]), down
        ),
        Chart("likelihood", "The likelihood of each slope", x_axis, Axis("Log-likelihood"), up),
    ]
