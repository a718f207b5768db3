"""A neural network with one hidden layer, and the gradient of its loss by backpropagation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import expit

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.optimization.surfaces import Objective
from estimgui.stats.progress import in_batches
from estimgui.stats.regression.glm import IDENTITY, LOGIT, Link
from estimgui.stats.sampling.draws import normal_samples

# numpy takes these faster than Python's own numbers.
_ZERO, _ONE = np.array(0.0), np.array(1.0)


@dataclass(frozen=True)
class Activation:
    label: str
    value: Callable[[Floats, Floats], Floats]
    """It writes into its second argument."""
    slope: Callable[[Floats], Floats]
    """From the value, not from the input."""


ACTIVATIONS = {
    "tanh": Activation("tanh", np.tanh, lambda h: _ONE - h * h),
    "relu": Activation("ReLU", lambda z, out: np.maximum(z, _ZERO, out=out), np.sign),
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

    @property
    def link(self) -> Link:
        """The cross-entropy for classes, and else the squared error."""
        return LOGIT if self.classifies else IDENTITY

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
        sums = first @ inputs
        units = self.activation.value(sums, sums) if self.hidden else inputs[1:]
        return units, (last[..., None, 1:] @ units)[..., 0, :] + last[..., :1]

    def prediction(self, output: Floats) -> Floats:
        return expit(output) if self.classifies else output

    def backpropagation(self, rows: int) -> Callable[[Floats, Floats, Floats], Floats]:
        """From the weights, and the inputs and y of so many rows, to the gradient of the mean loss.

        A step's time goes into calling numpy, so this makes few calls, on arrays that it keeps.
        """
        size = self.hidden * (1 + self.predictors) + 1 + (self.hidden or self.predictors)
        weights, total, kept = np.empty(size), np.empty(size), np.empty((self.hidden, rows))
        (first, last), (by_first, by_last) = self.layers(weights), self.layers(total)
        bias, outgoing, by_outgoing = last[0, ...], last[1:], by_last[1:]
        column, divisor = outgoing[:, None], np.array(rows / (1 if self.classifies else 2))
        value, slope, prediction = self.activation.value, self.activation.slope, self.prediction

        def gradient(point: Floats, inputs: Floats, y: Floats) -> Floats:
            weights[:] = point
            units = value(first.dot(inputs), kept) if self.hidden else inputs[1:]
            error = (prediction(outgoing.dot(units) + bias) - y) / divisor
            by_last[0] = np.add.reduce(error)
            units.dot(error, by_outgoing)
            if self.hidden:
                np.multiply(slope(units).dot((inputs * error).T), column, by_first)
            return total.copy()

        return gradient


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
        def mean_loss(weights: Floats) -> Floats:
            output = self.network.forward(weights, self.inputs)[1]
            return np.asarray(self.network.link.loss(self.y, output).mean(axis=-1))

        return in_batches(mean_loss, points, self.rows * max(1, self.network.hidden), 16_384)

    @cached_property
    def _backpropagation(self) -> Callable[[int], Callable[[Floats, Floats, Floats], Floats]]:
        return cache(self.network.backpropagation)

    def gradient(self, point: Floats) -> Floats:
        return self._backpropagation(len(self.y))(point, self.inputs, self.y)

    def batch_gradient(self, point: Floats, rows: Ints) -> Floats:
        return self._backpropagation(len(rows))(point, self.inputs[:, rows], self.y[rows])
