"""Which way of solving least squares needs fewer operations."""

from estimgui.panels.ols.cost.model import CostResult
from estimgui.scene.finding import Finding


class TooFewRows(Finding):
    text = "With more predictors than rows, least squares has no single answer."


class DescentCostsMore(Finding):
    ratio: float
    text = (
        "Gradient descent needs about {ratio:2} times as many operations as the formula. The "
        "formula is also exact, and needs no learning rate."
    )


class FormulaCostsMore(Finding):
    ratio: float
    text = (
        "The formula needs about {ratio:2} times as many operations as gradient descent. Its cost"
        " increases faster with the number of predictors."
    )


class SimilarCost(Finding):
    text = "The formula and gradient descent need about the same number of operations."


def choose_finding(result: CostResult) -> Finding:
    if any(notice.id == "too_few_rows" for notice in result.notices):
        return TooFewRows()
    ratio = result.closed_form / result.descent
    if ratio < 1 / 1.1:
        return DescentCostsMore(1 / ratio)
    return FormulaCostsMore(ratio) if ratio > 1.1 else SimilarCost()
