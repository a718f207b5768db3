"""Draws the student's line with its errors, and a table that compares lines."""

from dataclasses import replace

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.line.findings import choose_findings
from estimgui.panels.scoreboard.line.model import LineScoreResult, LineScoreSettings, ScoredLine
from estimgui.scene.common.hand_line import HandFit, equation, line_changes
from estimgui.scene.marks import Mark, Role, Segments, Squares
from estimgui.scene.scene import Action, Grid, Scene, headline, stack
from estimgui.stats.regression.absolute_loss import AbsoluteLine
from estimgui.text.numbers import show

_REFERENCES: dict[str, tuple[str, Role]] = {
    "mean": ("The mean", "theory"),
    "squared": ("Least squares", "estimate"),
    "absolute": ("Least absolute error", "rival1"),
}
_MOST_ERRORS_DRAWN = 400


def draw(settings: LineScoreSettings, sample: Sample, result: LineScoreResult) -> Scene:
    hand = HandFit(sample, result.yours.line)
    wanted = {"mean": True, "squared": settings.show_squared, "absolute": settings.show_absolute}
    shown = {key: reference for key, reference in result.references.items() if wanted[key]}
    marks = _errors(settings, hand)
    for key, reference in shown.items():
        label, role = _REFERENCES[key]
        marks.append(hand.across(reference.line, role, label, answer=key != "mean"))
    chart = hand.chart("The data and your line", marks)
    if chart.click:
        chart = replace(chart, hint="Drag a handle; click to add a point; right-click to remove it")

    def lowest(key: str, score: str) -> str:
        return f"the lowest is {show(getattr(shown[key].scores, score))}" if key in shown else ""

    headlines = [
        headline(
            result, "mae", "Your MAE", note=lowest("absolute", "mae") or "mean absolute error"
        ),
        headline(
            result, "rmse", "Your RMSE", note=lowest("squared", "rmse") or "square root of MSE"
        ),
        headline(result, "r2", "Your R²", note="the mean gives 0"),
        headline(result, "mse", "Your MSE", note=lowest("squared", "mse") or "mean squared error"),
    ]
    hidden = not (settings.show_squared and settings.show_absolute)
    actions = [
        Action(
            "Show the best lines" if hidden else "Hide the best lines",
            lambda _: {"show_squared": hidden, "show_absolute": hidden},
        ),
        Action("Reset to the mean", lambda _: line_changes(result.references["mean"].line)),
    ]
    return Scene(
        stack(chart, _table(result, shown), weights=(11, 4)),
        headlines,
        choose_findings(sample, result, shown),
        actions=actions,
        sliders=hand.sliders(),
        explains=["tied_lines"],
    )


def _errors(settings: LineScoreSettings, hand: HandFit) -> list[Mark]:
    # Evenly through the table, whose first rows may all be of one kind.
    stride = -(-len(hand.sample) // _MOST_ERRORS_DRAWN)
    x, y = hand.sample["x"][::stride], hand.sample["y"][::stride]
    label = "Errors" if stride == 1 else f"1 error in {stride:,}"
    fitted = hand.line.at(x)
    if settings.residuals == "squares":
        return [
            Squares(
                x, y, fitted, role="error", label=label, fit=False, observations=hand.sample.rows
            )
        ]
    if settings.residuals == "sticks":
        segments = Segments(
            x,
            y,
            x,
            fitted,
            role="error",
            label=label,
            weight="normal" if len(x) < 40 else "thin",
            fit=False,
            observations=hand.sample.rows,
        )
        return [segments]
    return []


def _table(result: LineScoreResult, shown: dict[str, ScoredLine]) -> Grid:
    def cells(scored: ScoredLine | None) -> list[str]:
        if scored is None:
            return ["?"] * 4
        numbers = (scored.scores.mae, scored.scores.rmse, scored.scores.r2)
        is_tied = isinstance(scored.line, AbsoluteLine) and not scored.line.unique
        return [f"ŷ = {equation(scored.line, 4)}{' (not unique)' * is_tied}", *map(show, numbers)]

    rows = [["Your line", *cells(result.yours)]]
    rows += [[_REFERENCES[key][0], *cells(shown.get(key))] for key in result.references]
    return Grid(
        "table",
        "",
        ["Line", "Equation", "MAE", "RMSE", "R²"],
        rows,
        highlight=0,
        answers=range(1, 5),
    )
