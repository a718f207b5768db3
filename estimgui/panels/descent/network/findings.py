"""What training has done to the loss, on the rows that it saw and on those that it did not."""

import numpy as np

from estimgui.panels.descent.network.model import NetworkResult
from estimgui.scene.finding import Finding

CLEARLY_HIGHER = 1.25
FEWEST_HELD_OUT = 8
"""With fewer rows, the held-out loss often passes near 0 by chance."""


class LinearRegression(Finding):
    text = "With no hidden units, this is linear regression: the fit can only be a straight line."


class LogisticRegression(Finding):
    text = "With no hidden units, this is logistic regression: the boundary can only be straight."


class SumOfUnits(Finding):
    text = "The fit is a constant plus {units:simple curve}, one from each hidden unit."
    units: int


class Untrained(Finding):
    text = "No step has been taken yet. Press Step or Play to train the network."


class LossFell(Finding):
    text = "In {steps:step}, the training loss fell from {first} to {last}."
    steps: int
    first: float
    last: float


class LossRose(Finding):
    text = (
        "In {steps:step}, the training loss rose from {first} to {last}. Lower the learning rate."
    )
    steps: int
    first: float
    last: float


class LossUnchanged(Finding):
    text = "After {steps:step}, the training loss is within 1% of its value at the start."
    steps: int


class Overflowed(Finding):
    text = "The numbers became too large to compute. Lower the learning rate."


class Overfits(Finding):
    text = (
        "But the held-out loss has risen from {lowest} at step {step} to {last}. "
        "This is a sign of overfitting."
    )
    lowest: float
    step: int
    last: float


def _overfitting(result: NetworkResult) -> list[Finding]:
    training = result.training
    if result.held_loss is None or training.held.rows < FEWEST_HELD_OUT:
        return []
    earlier = training.loss_unit * training.held_losses[training.checked <= result.now]
    at = int(np.nanargmin(earlier))
    step, lowest = int(training.checked[at]), float(earlier[at])
    has_learnt = CLEARLY_HIGHER * training.path.losses[result.now] < training.path.losses[step]
    # A mean of m squared errors has a relative standard error of about √(2 / m).
    beyond_chance = max(CLEARLY_HIGHER, 1 + 2 * (2 / training.held.rows) ** 0.5)
    if has_learnt and result.held_loss > beyond_chance * max(lowest, result.loss):
        return [Overfits(lowest, step, result.held_loss)]
    return []


def _progress(result: NetworkResult) -> list[Finding]:
    if result.has_overflowed:
        return [Overflowed()]
    if not result.now:
        return [Untrained()]
    first = result.training.loss_unit * float(result.training.path.losses[0])
    if abs(result.loss - first) <= 0.01 * first:
        return [LossUnchanged(result.now)]
    if result.loss > first:
        return [LossRose(result.now, first, result.loss)]
    return [LossFell(result.now, first, result.loss), *_overfitting(result)]


def findings(result: NetworkResult) -> list[Finding]:
    network, found = result.training.network, _progress(result)
    if not network.hidden:
        return [LogisticRegression() if network.classifies else LinearRegression(), *found]
    if network.classifies or len(found) > 1:
        return found
    return [SumOfUnits(network.hidden), *found]
