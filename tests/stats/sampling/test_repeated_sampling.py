import numpy as np
import pytest

from estimgui.stats.sampling.repeated_sampling import Score, simulated_score


@pytest.mark.parametrize("samples", [2, 3, 10])
def test_a_few_estimates_lie_within_three_monte_carlo_errors_of_the_exact_values(samples):
    rows = np.random.default_rng(0).normal(0, 2, (300, samples))
    found = [simulated_score(row, 0, Score(0, 0, 4, 4)) for row in rows]
    gaps = [
        (
            s.score.mean / s.mean_error,
            (s.score.sd - 2) / s.sd_error,
            (s.score.variance - 4) / s.variance_error,
        )
        for s in found
    ]
    assert (np.abs(gaps) > 3).mean(axis=0).max() < 0.02
