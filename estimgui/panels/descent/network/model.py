"""A network with one hidden layer, after some steps of training."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.descent.network.settings import NetworkSettings
from estimgui.panels.descent.network.training import Training, train
from estimgui.stats.arrays import Floats
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count


@dataclass(frozen=True)
class NetworkResult(Result):
    training: Training
    now: int
    """The step to show: the one asked for, unless the numbers overflowed before it."""
    has_overflowed: bool
    loss: float
    held_loss: float | None

    @property
    def weights(self) -> Floats:
        return np.asarray(self.training.path.positions[self.now])


def compute(settings: NetworkSettings, sample: Sample) -> NetworkResult:
    training = train(settings, sample)
    path, unit = training.path, training.loss_unit
    if settings.arithmetic and settings.row > training.fitted.rows:
        raise InputError(
            f"There is no training row {settings.row:,}; "
            f"choose one from 1 to {training.fitted.rows:,}."
        )
    now = min(settings.steps, path.length)
    weights, loss, held_loss = path.positions[now], unit * float(path.losses[now]), None
    quantities: dict[str, object] = {
        "loss": loss,
        "weights": weights,
        "gradient": path.gradients[now],
    }
    if training.held.rows:
        with np.errstate(over="ignore", invalid="ignore"):
            held_loss = unit * float(training.held.loss(weights[None])[0])
        quantities["held_out_loss"] = held_loss
    if settings.classifies:
        is_right = (training.output(now, training.predictors) > 0) == sample["y"]
        quantities["accuracy"] = float(is_right[~training.is_held].mean())
        if training.held.rows:
            quantities["held_out_accuracy"] = float(is_right[training.is_held].mean())
    if not settings.hidden:
        slopes = training.scales[-1] * weights[1:] / training.scales[:-1]
        at_zero = training.output(now, np.zeros((1, len(slopes))))
        quantities["coefficients"] = np.append(at_zero, slopes)
    notices = []
    if has_overflowed := settings.steps > now or not np.isfinite([loss, held_loss or 0]).all():
        quantities = dict.fromkeys(quantities)
        text = f"Training was stopped after {count(now, 'step')}: its numbers became too large."
        notices.append(Notice("ran_away", text))
    quantities |= {"parameters": len(weights), "training_rows": training.fitted.rows}
    return NetworkResult(
        training, now, has_overflowed, loss, held_loss, quantities=quantities, notices=notices
    )


_CLASSES = {"task": "classes", "hidden": 4}
PRESETS = [
    Preset("network_curve", "Three units fit a curve"),
    Preset("network_line", "No hidden units: a line", {"hidden": 0}),
    Preset("network_relu", "ReLU units: straight pieces", {"activation": "relu", "hidden": 8}),
    Preset("network_circle", "Two classes: a circle", _CLASSES),
    Preset("network_logistic", "No hidden units: logistic regression", {**_CLASSES, "hidden": 0}),
    Preset(
        "network_overfit",
        "Overfitting",
        {
            "hidden": 16,
            "n": 24,
            "noise_sd": 0.4,
            "held_out": 0.5,
            "steps": 1000,
            "horizon": 1000,
            "rate": 0.02,
            "seed": 13,
        },
    ),
    Preset(
        "network_by_hand",
        "Backpropagation by hand",
        {
            "source": "typed",
            "hidden": 2,
            "steps": 0,
            "optimizer": "plain",
            "rate": 0.1,
            "arithmetic": True,
        },
    ),
    Preset("network_motorcycle", "A motorcycle crash", {"source": "example", "hidden": 6}),
]
VIEW = View(
    "network",
    "A neural network",
    "How does a neural network learn a curve or a boundary?",
    NetworkSettings,
    compute,
    PRESETS,
)
