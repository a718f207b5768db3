import math

import numpy as np
import pytest

from estimgui.stats.monte_carlo import quantile_error
from estimgui.stats.resampling.replicates import Replicates
from estimgui.stats.sampling.repeated_sampling import Score, simulated_score

UNKNOWN = Score(None, None, None, None)


@pytest.mark.parametrize("count", [2, 3, 10, 100])
@pytest.mark.parametrize("bias", [0, 2])
def test_errors_are_as_large_as_the_spread_between_runs(count, bias):
    runs = np.random.default_rng(1).normal(bias, size=(500, count))
    scores = [simulated_score(run, 0, UNKNOWN) for run in runs]
    replicates = [Replicates(run, 0) for run in runs]
    for pairs in (
        [(s.score.variance, s.variance_error) for s in scores],
        [(s.score.mse, s.mse_error) for s in scores],
        [(r.standard_error, r.standard_error_error) for r in replicates],
    ):
        values, errors = np.array(pairs).T
        assert 0.8 < np.sqrt(np.mean(errors**2)) / values.std() < 2


def test_a_few_equal_repeats_have_no_known_error():
    assert math.isnan(simulated_score(np.ones(2), 0, UNKNOWN).mean_error)
    assert math.isnan(Replicates(np.ones(3), 1).standard_error_error)
    assert Replicates(np.ones(1000), 1).standard_error_error == 0


def test_a_quantile_has_an_error_only_with_repeats_beyond_it():
    assert math.isnan(quantile_error(np.arange(3.0), 0.5))
    assert math.isnan(quantile_error(np.arange(100.0), 0.001))
    assert quantile_error(np.linspace(0, 1, 400), 0.5) == pytest.approx(0.025)
