import numpy as np
import pytest
from scipy import stats

from estimgui.stats.bayesian.distributions import BetaDistribution, NormalDistribution
from estimgui.stats.bayesian.grid_posterior import Tabulated, grid_posterior

KNOTS = np.linspace(0, 1, 51)


@pytest.mark.parametrize(("k", "n"), [(7, 10), (0, 10), (1_400, 2_000), (3, 1_000_000)])
def test_a_ramp_prior_gives_the_beta_posterior(k, n):
    posterior = grid_posterior(Tabulated.scaled(KNOTS, KNOTS), BetaDistribution(k + 1, n - k + 1))
    oracle = stats.beta(k + 2, n - k + 1)
    close = 1e-3 * oracle.std()
    assert posterior.mean == pytest.approx(oracle.mean(), abs=close)
    assert posterior.central(0.95) == pytest.approx(oracle.interval(0.95), abs=close)
    assert posterior.mode == pytest.approx((k + 1) / (n + 1), abs=20 * close)
    assert posterior.peaks == 1


def test_no_amount_of_data_revives_what_the_prior_rules_out():
    prior = Tabulated.scaled(KNOTS, (KNOTS < 0.49).astype(float))
    posterior = grid_posterior(prior, BetaDistribution(70_001, 30_001))
    # Just short of the edge the prior is a ramp and the likelihood an exponential.
    slope = (70_000 - 30_000) / 0.5
    assert 0.5 - posterior.mean == pytest.approx(2 / slope, rel=1e-3)


def test_both_sides_of_a_gap_are_found():
    prior = Tabulated.scaled(KNOTS, (np.abs(KNOTS - 0.5) > 0.11).astype(float))
    posterior = grid_posterior(prior, NormalDistribution(0.5, 0.001))
    assert posterior.mean == pytest.approx(0.5, abs=1e-4)
    assert posterior.peaks == 2


def test_without_data_the_posterior_is_the_prior():
    posterior = grid_posterior(Tabulated.scaled(KNOTS, np.ones(51)), None)
    assert posterior.central(0.9) == pytest.approx((0.05, 0.95))
    assert posterior.mode is None
