"""What both views say when there is no penalty, or no least-squares fit."""

from estimgui.scene.finding import Finding


class NoSingleAnswer(Finding):
    text = (
        "Least squares has no single answer here, and a flat prior does not change that. Choose a"
        " normal or a Laplace prior."
    )


class NoShrinkage(Finding):
    text = (
        "A flat prior does not shrink the slopes, so the MAP estimate equals the least-squares "
        "(OLS) estimate."
    )


class PriorGivesAnswer(Finding):
    text = "Least squares has no single answer here, but the prior makes an estimate possible."
