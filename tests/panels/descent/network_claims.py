"""What the network's sentences claim, checked by a plain forward pass from its weights."""

import numpy as np
from pytest import approx

from estimgui.panels.descent.network import findings as network
from estimgui.scene.scene import panes
from tests.panels.claims import claim, example


def loss(s, step, held=False):
    training, hidden = s.result.training, s.settings.hidden
    rows, weights = training.is_held == held, list(training.path.positions[step])
    values = ((training.predictors[rows] - training.centres[:-1]) / training.scales[:-1]).T
    activate = np.tanh if s.settings.activation == "tanh" else lambda z: z * (z > 0)

    def weighted_sum(inputs):
        return weights.pop(0) + sum(weights.pop(0) * each for each in inputs)

    z = weighted_sum([activate(weighted_sum(values)) for _ in range(hidden)] or values)
    y = s.sample["y"][rows]
    if s.settings.task == "classes":
        return np.logaddexp(0, np.where(y, -z, z)).mean()
    return np.mean((training.centres[-1] + training.scales[-1] * z - y) ** 2)


@claim(network.LinearRegression, network.LogisticRegression)
def the_output_is_linear(f, s):
    is_logistic = isinstance(f, network.LogisticRegression)
    return (
        is_logistic == (s.settings.task == "classes") and len(s.result.weights) == 2 + is_logistic
    )


@claim(network.SumOfUnits)
def the_units_add_up_to_the_fit(f, s):
    marks = [mark for pane in panes(s.output.scene.layout) for mark in getattr(pane, "marks", [])]
    fit = next(mark for mark in marks if mark.label == "Network")
    parts = [mark.y for mark in marks if getattr(mark, "x", None) is fit.x and mark is not fit]
    if not parts:  # The tables have taken their place.
        return f.units == s.settings.hidden
    parts = np.vstack(parts)
    size = abs(parts).max() + abs(fit.y).max()
    return len(parts) == f.units and np.ptp(fit.y - parts.sum(axis=0)) <= 1e-9 * size


@claim(network.Untrained)
def no_step_is_taken(f, s):
    return s.settings.steps == 0


@claim(network.LossFell, network.LossRose)
def the_loss_went_that_way(f, s):
    return (
        f.steps == s.settings.steps
        and (f.first, f.last) == approx((loss(s, 0), loss(s, f.steps)), rel=1e-4)
        and (f.last < f.first) == isinstance(f, network.LossFell)
    )


@claim(network.LossUnchanged)
def the_loss_stayed(f, s):
    return loss(s, s.settings.steps) == approx(loss(s, 0), rel=0.0101)


@claim(network.Overflowed)
def the_weights_ran_away(f, s):
    return abs(s.result.weights).max() > 1e20 and s.quantities["loss"] is None


@claim(network.Overfits)
def held_out_loss_rose_while_training_loss_fell(f, s):
    now = s.settings.steps
    return (
        (f.lowest, f.last) == approx((loss(s, f.step, True), loss(s, now, True)), rel=1e-4)
        and f.step < now
        and f.lowest * (1 + (2 / s.result.training.is_held.sum()) ** 0.5) < f.last
        and loss(s, now) < min(f.last, loss(s, f.step))
    )


example("descent", "network", network.Overflowed, hidden=0, optimizer="plain", rate=10)
example("descent", "network", network.LossRose, hidden=0, optimizer="plain", rate=2, steps=3)
example("descent", "network", network.LossUnchanged, rate=1e-8)
for few in {"hidden": 0, "seed": 2}, {"hidden": 1, "held_out": 0.1, "seed": 5}:
    example("descent", "network", never=network.Overfits, n=10, formula="2x", **few)
