"""Draws the student's line with its errors, and a league table of lines."""

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.common.wording import against_the_mean, lions_share
from estimgui.panels.scoreboard.line.model import LineResult, LineSettings, ScoredLine
from estimgui.scene.common.hand_line import HandFit, equation, line_changes
from estimgui.scene.marks import Mark, Role, Segments, Squares
from estimgui.scene.scene import Action, Grid, Headline, Scene, stack
from estimgui.stats.regression.absolute_loss import AbsoluteLine
from estimgui.text.numbers import show

_RIVALS: dict[str, tuple[str, Role]] = {
    "mean": ("The mean", "theory"),
    "squared": ("Least squares", "estimate"),
    "absolute": ("Least absolute", "rival1"),
}
_MOST_ERRORS_DRAWN = 400


def draw(settings: LineSettings, sample: Sample, result: LineResult) -> Scene:
    hand, scores = HandFit(sample, result.yours.line), result.yours.scores
    wanted = {"mean": True, "squared": settings.show_squared, "absolute": settings.show_absolute}
    shown = {key: rival for key, rival in result.rivals.items() if wanted[key]}
    marks = _errors(settings, hand)
    for key, rival in shown.items():
        label, role = _RIVALS[key]
        marks.append(hand.across(rival.line, role, label, answer=key != "mean"))
    title = "Click to add a point; right-click to remove one" if sample.is_editable else "Every row"

    def lowest(key: str, score: str) -> str:
        return f"lowest is {show(getattr(shown[key].scores, score))}" if key in shown else ""

    headlines = [
        Headline("Your MAE", show(scores.mae), lowest("absolute", "mae") or "mean stick length"),
        Headline("Your MSE", show(scores.mse), lowest("squared", "mse") or "mean square area"),
        Headline("Your RMSE", show(scores.rmse), lowest("squared", "rmse") or "√MSE"),
        Headline("Your R²", show(scores.r2), "0 is the mean’s score"),
    ]
    hidden = not (settings.show_squared and settings.show_absolute)
    actions = [
        Action(
            "Reveal the best lines" if hidden else "Hide the best lines",
            lambda _: {"show_squared": hidden, "show_absolute": hidden},
        ),
        Action("Back to the mean", lambda _: line_changes(result.rivals["mean"].line)),
    ]
    return Scene(
        stack(hand.chart(title, marks), _league(result, shown), weights=(11, 4)),
        headlines,
        _sentence(result, shown),
        actions=actions,
        sliders=hand.sliders(),
        explains=["tied_lines"],
    )


def _errors(settings: LineSettings, hand: HandFit) -> list[Mark]:
    # Evenly through the table, whose first rows may all be of one kind.
    stride = -(-len(hand.sample) // _MOST_ERRORS_DRAWN)
    x, y = hand.sample["x"][::stride], hand.sample["y"][::stride]
    label = "Errors" if stride == 1 else f"1 error in {stride:,}"
    fitted = hand.line.at(x)
    if settings.residuals == "squares":
        return [Squares(x, y, fitted, role="error", label=label, fit=False)]
    if settings.residuals == "sticks":
        sticks = Segments(
            x,
            y,
            x,
            fitted,
            role="error",
            label=label,
            weight="normal" if len(x) < 40 else "thin",
            fit=False,
        )
        return [sticks]
    return []


def _league(result: LineResult, shown: dict[str, ScoredLine]) -> Grid:
    def cells(scored: ScoredLine | None) -> list[str]:
        if scored is None:
            return ["?"] * 4
        numbers = (scored.scores.mae, scored.scores.rmse, scored.scores.r2)
        is_tied = isinstance(scored.line, AbsoluteLine) and not scored.line.unique
        return [f"ŷ = {equation(scored.line, 4)}{' (others tie)' * is_tied}", *map(show, numbers)]

    rows = [["Your line", *cells(result.yours)]]
    rows += [[_RIVALS[key][0], *cells(shown.get(key))] for key in result.rivals]
    return Grid(
        "table",
        "",
        ["Line", "Equation", "MAE", "RMSE", "R²"],
        rows,
        highlight=0,
        answers=range(1, 5),
    )


def _sentence(result: LineResult, shown: dict[str, ScoredLine]) -> str:
    scores = result.yours.scores
    shares = scores.worst_shares()
    if shares is None:
        return "Your line passes through every point, so every error is 0."
    if result.yours.line == result.rivals["mean"].line:
        return (
            "Your line lies flat at the mean, the baseline that R² compares with. "
            "Drag its two handles to make the errors smaller."
        )
    if len(scores.errors) > 4 and shares[1] > 0.6:
        lead = f"{lions_share('One point', shares)}, so RMSE and R² feel it more than MAE."
    elif "squared" in shown and scores.rmse <= 1.01 * shown["squared"].scores.rmse:
        lead = "Your RMSE is within 1% of the lowest that any line can reach."
    elif "absolute" in shown and scores.mae <= 1.01 * shown["absolute"].scores.mae:
        lead = "Your MAE is within 1% of the lowest that any line can reach."
    else:
        lead = f"Your line misses by {show(scores.mae)} on average."
    return f"{lead} {against_the_mean(scores)}".strip()
