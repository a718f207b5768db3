"""A neural network with one hidden layer, and the gradient of its loss by backpropagation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.optimization.surfaces import Objective
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import normal_samples


@dataclass(frozen=True)
class Activation:
    label: str
    value: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    """From the value, not from the input."""


ACTIVATIONS = {
    "tanh": Activation("tanh", np.tanh, lambda h: 1 - h * h),
    "relu": Activation("ReLU", lambda z: np.maximum(z, 0), np.sign),
}


@dataclass(frozen=True)
class Network:
    """Its weights are one vector: each unit's bias and weights, then those of the output.

    With no hidden units, the predictors go straight to the output. `inputs` are always a row of
    ones above a row for each predictor. Weights may have leading axes.
    """

    predictors: int
    hidden: int
    activation: Activation
    classifies: bool
    """The output is then the log-odds of class 1."""

    def start(self, seed: int) -> Floats:
        """Each unit has its own random numbers, so a further unit leaves the others' alone."""
        if not self.hidden:
            return np.zeros(1 + self.predictors)
        draws = normal_samples(seed, range(self.hidden), self.predictors + 2, "weights")
        return np.concatenate([draws[:, :-1].ravel(), [0], 0.2 * draws[:, -1]])

    def layers(self, weights: Floats) -> tuple[Floats, Floats]:
        """A row for each hidden unit, and the output's weights. Both begin with the bias."""
        width = 1 + self.predictors
        first = weights[..., : self.hidden * width].reshape(*weights.shape[:-1], self.hidden, width)
        return first, weights[..., self.hidden * width :]

    def forward(self, weights: Floats, inputs: Floats) -> tuple[Floats, Floats]:
        """What the output receives, units by rows, and its weighted sum."""
        first, last = self.layers(weights)
        units = self.activation.value(first @ inputs) if self.hidden else inputs[1:]
        return units, (last[..., None, 1:] @ units)[..., 0, :] + last[..., :1]

    def prediction(self, output: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh(0.5 * output) if self.classifies else output

    def output_error(self, output: Floats, y: Floats) -> Floats:
        """The derivative of each row's loss by the output."""
        return self.prediction(output) - y if self.classifies else 2 * (output - y)

    def gradient(self, weights: Floats, inputs: Floats, y: Floats) -> Floats:
        units, output = self.forward(weights, inputs)
        error = self.output_error(output, y) / len(y)
        last = [np.add.reduce(error, keepdims=True), units.dot(error)]
        if not self.hidden:
            return np.concatenate(last)
        first = self.activation.slope(units).dot((inputs * error).T) * weights[-self.hidden :, None]
        return np.concatenate([first.ravel(), *last])

    def mean_loss(self, output: Floats, y: Floats) -> Floats:
        """The cross-entropy for classes, and else the squared error."""
        if self.classifies:
            wrong = output * (1 - 2 * y)  # Several times faster than numpy's logaddexp.
            return np.asarray((np.maximum(wrong, 0) + np.log1p(np.exp(-abs(wrong)))).mean(axis=-1))
        return np.asarray(((output - y) ** 2).mean(axis=-1))


def with_ones(predictors: Floats) -> Floats:
    """From rows by predictors to a network's `inputs`."""
    return np.vstack([np.ones(len(predictors)), predictors.T])


@dataclass(frozen=True, eq=False)
class NetworkLoss(Objective):
    network: Network
    inputs: Floats
    y: Floats

    @property
    def rows(self) -> int:
        return len(self.y)

    def loss(self, points: Floats) -> Floats:
        losses = np.empty(len(points))
        for batch in batches(len(points), self.rows * max(1, self.network.hidden), 16_384):
            output = self.network.forward(points[batch.start : batch.stop], self.inputs)[1]
            losses[batch.start : batch.stop] = self.network.mean_loss(output, self.y)
        return losses

    def gradient(self, point: Floats) -> Floats:
        return self.network.gradient(point, self.inputs, self.y)

    def batch_gradient(self, point: Floats, rows: Ints) -> Floats:
        return self.network.gradient(point, self.inputs[:, rows], self.y[rows])
