"""The errors against the penalty, and each test fold's own choice."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.shrinkage.choose.findings import choose_findings
from estimgui.panels.shrinkage.choose.model import ChoosePenaltyResult, ChoosePenaltySettings
from estimgui.scene.marks import Axis, Bundle, Chart, Curve, Handle, Mark, Points
from estimgui.scene.scene import Action, Scene, SliderHint, headline, row
from estimgui.text.numbers import show

_MOST_FOLDS_DRAWN = 40


def draw(settings: ChoosePenaltySettings, sample: Sample, result: ChoosePenaltyResult) -> Scene:
    found, penalties = result.validation, result.validation.penalties
    span = float(penalties[0]), float(penalties[-1])
    across, up = Axis("Penalty λ", log=True, include=span), Axis("Mean squared error", include=[0])
    best = float(penalties[found.best])
    marks: list[Mark] = [
        Curve(penalties, result.training_errors, role="data", label="Training"),
        Curve(penalties, found.errors, label="Cross-validation", answer=True),
        Points(
            best,
            found.errors[found.best],
            role="estimate",
            shape="diamond",
            size=12,
            label="Lowest",
            answer=True,
        ),
        Handle("Penalty λ", result.penalty, None, lambda x, y: {"penalty": x}),
    ]
    if result.true_errors is not None:
        marks.insert(
            1, Curve(penalties, result.true_errors, role="truth", label="New data (exact)")
        )
    each = found.by_fold[:_MOST_FOLDS_DRAWN]
    own = penalties[np.argmin(each, axis=1)], each.min(axis=1)
    folds = [
        Bundle(penalties, each, label="Test fold", opacity=0.6, answer=True),
        Points(*own, role="error", label="Its own best λ", answer=True),
    ]
    title = "Each test fold" if len(each) == found.split.folds else f"The first {len(each)} folds"
    true = result.quantities.get("true_error")
    note = f"new data: {show(true)}" if isinstance(true, float) else "at this λ"
    return Scene(
        row(
            Chart("errors", "Error against the penalty", across, up, marks, hint="Drag λ"),
            Chart("folds", title, across, up, folds),
            weights=(3, 2),
        ),
        [
            headline(result, "penalty", "Penalty λ", role="guess"),
            headline(result, "cv_error", "Cross-validation error", note=note, role="estimate"),
            headline(result, "training_error", "Training error", note="at this λ", role="data"),
            headline(
                result,
                "test_chosen_error",
                "Optimistic error",
                note="test fold chose λ",
                role="error",
            ),
            headline(result, "nested_cv_error", "Nested error", note="test fold not used"),
        ],
        choose_findings(result),
        actions=[
            Action("Go to the best λ", lambda s: {"penalty": None}, settings.penalty is not None)
        ],
        sliders={"penalty": [SliderHint(span, result.penalty)]},
    )
