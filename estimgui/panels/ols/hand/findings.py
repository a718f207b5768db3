"""How the student's line compares with the least-squares line."""

from estimgui.panels.ols.hand.model import HandResult
from estimgui.scene.finding import Finding


class ConstantPredictor(Finding):
    text = "Every x is the same, so Σ(x − x̄)² is 0 and the slope is undefined."


class AtMinimum(Finding):
    text = (
        "Your line is the least-squares line. Every other line has a larger residual sum of "
        "squares (RSS)."
    )


class NearMinimum(Finding):
    text = "Your residual sum of squares (RSS) is within 1% of the lowest possible value."


class AboveMinimum(Finding):
    ratio: float
    text = (
        "Your residual sum of squares (RSS) is {ratio} times the lowest possible value. Drag your"
        " line to make it smaller."
    )


class PerfectLineExists(Finding):
    text = (
        "One line passes through every point, so your residual sum of squares (RSS) can be "
        "reduced to 0."
    )


def choose_findings(result: HandResult) -> list[Finding]:
    least = result.calculation.fit.sse
    if result.calculation.best is None:
        return [ConstantPredictor()]
    if result.guess_sse == least:
        return [AtMinimum()]
    if not least:
        return [PerfectLineExists()]
    ratio = result.guess_sse / least
    return [NearMinimum() if ratio < 1.01 else AboveMinimum(ratio)]
