import numpy as np
import pytest

from estimgui.stats.optimization.network import ACTIVATIONS, Network, NetworkLoss, with_ones


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("hidden", [0, 1, 16])
@pytest.mark.parametrize(("predictors", "classifies"), [(1, False), (2, True)])
def test_the_gradient_agrees_with_finite_differences(activation, hidden, predictors, classifies):
    rng = np.random.default_rng(hidden)
    network = Network(predictors, hidden, ACTIVATIONS[activation], classifies)
    y = rng.integers(2, size=30) * 1.0 if classifies else rng.normal(size=30)
    surface = NetworkLoss(network, with_ones(rng.normal(size=(30, predictors))), y)
    at = rng.normal(size=len(network.start(1)))
    moves = 1e-6 * np.eye(len(at))
    slopes = (surface.loss(at + moves) - surface.loss(at - moves)) / 2e-6
    assert surface.gradient(at) == pytest.approx(slopes, abs=1e-6)
    halves = [surface.batch_gradient(at, rows) for rows in np.arange(30).reshape(2, -1)]
    assert np.mean(halves, axis=0) == pytest.approx(slopes, abs=1e-6)
