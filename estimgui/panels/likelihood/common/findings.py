"""What every view says about data that have no MLE."""

from estimgui.scene.finding import Finding


class NotIdentifiable(Finding):
    text = "The parameters of this density cannot be told apart, whatever the data."


class NoMaximum(Finding):
    text = (
        "For these data the likelihood has no single maximum, so there is no MLE. Add a value, "
        "or change one."
    )
