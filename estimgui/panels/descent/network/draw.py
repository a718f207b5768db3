"""The network's fit beside its losses, or beside the arithmetic of one step."""

from estimgui.model.sample import Sample
from estimgui.panels.descent.common.charts.history import step_actions
from estimgui.panels.descent.network.charts import class_charts, curve_charts, loss_chart
from estimgui.panels.descent.network.findings import findings
from estimgui.panels.descent.network.model import NetworkResult
from estimgui.panels.descent.network.settings import NetworkSettings
from estimgui.panels.descent.network.tables import backpropagation
from estimgui.scene.scene import Scene, SliderHint, headline, row, stack
from estimgui.text.numbers import percent


def draw(settings: NetworkSettings, sample: Sample, result: NetworkResult) -> Scene:
    training = result.training
    fit, units = (class_charts if settings.classifies else curve_charts)(settings, sample, result)
    layout, main = row(fit, stack(loss_chart(result), units), weights=(3, 2)), ["fit"]
    if settings.arithmetic:
        tables = backpropagation(result, settings.row - 1)
        layout = row(stack(fit, loss_chart(result)), stack(*tables, weights=(2, 3)), weights=(2, 3))
        main += ["forward", "backward"]
    elif training.held.rows:
        main.append("losses")
    note = "cross-entropy" if settings.classifies else "mean squared error"
    headlines = [headline(result, "loss", "Training loss", note=note, role="estimate")]
    if training.held.rows:
        headlines.append(headline(result, "held_out_loss", "Held-out loss", role="error"))
    if settings.classifies and training.held.rows:
        headlines.append(headline(result, "held_out_accuracy", "Held-out accuracy", write=percent))
    elif settings.classifies:
        headlines.append(headline(result, "accuracy", "Training accuracy", write=percent))
    headlines += [
        headline(result, "parameters", "Parameters"),
        headline(result, "training_rows", "Training rows"),
    ]
    return Scene(
        layout,
        headlines,
        findings(result),
        main=main,
        actions=step_actions(settings, training.horizon),
        sliders={"row": [SliderHint((1, max(2, training.fitted.rows)))]},
        explains=["ran_away"],
    )
