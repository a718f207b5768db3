"""What every view says about data that have no MLE."""

from estimgui.scene.finding import Finding


class NotIdentifiable(Finding):
    text = "The parameters of this density cannot be told apart, whatever the data."


class NoMaximum(Finding):
    text = (
        "No single maximum of the likelihood can be found for these data, so there is no MLE to "
        "show. Add a value, or change one."
    )
