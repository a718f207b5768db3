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


def test_a_quantile_of_a_few_repeats_has_no_known_error():
    assert math.isnan(quantile_error(np.arange(3.0), 0.5))


@pytest.mark.parametrize("share", [1e-5, 0.025, 0.5, 1 - 1e-5])
def test_a_quantiles_error_is_its_spread_between_runs(share):
    runs = np.sort(np.random.default_rng(2).normal(size=(500, 200)))
    errors = [quantile_error(run, share) for run in runs]
    assert np.mean(errors) == pytest.approx(np.quantile(runs, share, axis=1).std(), rel=0.25)
