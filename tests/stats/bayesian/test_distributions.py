import numpy as np
import pytest
from scipy import optimize, stats

from estimgui.stats.bayesian.distributions import (
    BetaDistribution,
    GammaDistribution,
    NormalDistribution,
)

PEAKED = [
    (BetaDistribution(9, 5), stats.beta(9, 5)),
    (BetaDistribution(1.05, 40), stats.beta(1.05, 40)),
    (BetaDistribution(40, 1.2), stats.beta(40, 1.2)),
    (BetaDistribution(70_001, 30_001), stats.beta(70_001, 30_001)),
    (GammaDistribution(10, 9), stats.gamma(10, scale=1 / 9)),
    (GammaDistribution(1.5, 0.01), stats.gamma(1.5, scale=100)),
    (NormalDistribution(-3, 0.2), stats.norm(-3, 0.2)),
]


@pytest.mark.parametrize(("belief", "oracle"), PEAKED)
def test_summaries_match_scipy(belief, oracle):
    points = oracle.ppf([0.01, 0.4, 0.9])
    assert belief.density(points) == pytest.approx(oracle.pdf(points))
    assert belief.chance(points[0], points[2]) == pytest.approx(0.89)
    assert belief.central(0.9) == pytest.approx(oracle.interval(0.9))
    assert belief.mean == pytest.approx(oracle.mean())
    assert belief.median == pytest.approx(oracle.median())
    assert belief.sd == pytest.approx(oracle.std())
    nearby = belief.mode + np.array([0, -1e-3, 1e-3]) * belief.sd
    assert oracle.logpdf(nearby).argmax() == 0


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
@pytest.mark.parametrize(("belief", "oracle"), PEAKED)
def test_highest_density_interval_is_the_shortest_that_scipy_finds(belief, oracle, level):
    tail = optimize.minimize_scalar(
        lambda t: oracle.ppf(t + level) - oracle.ppf(t),
        bounds=(0, 1 - level),
        options={"xatol": 1e-13},
    ).x
    [(low, high)] = belief.highest_density(level)
    assert oracle.cdf(high) - oracle.cdf(low) == pytest.approx(level)
    assert high - low <= (oracle.ppf(tail + level) - oracle.ppf(tail)) * (1 + 1e-9)


@pytest.mark.parametrize(
    ("belief", "mode"),
    [
        (BetaDistribution(0.5, 10.5), 0),
        (BetaDistribution(1, 3), 0),
        (BetaDistribution(0.5, 1), 0),
        (BetaDistribution(3, 1), 1),
        (BetaDistribution(1, 0.5), 1),
        (GammaDistribution(0.5, 2), 0),
        (GammaDistribution(1, 2), 0),
    ],
)
def test_a_shape_at_or_below_one_puts_the_mode_and_interval_on_the_edge(belief, mode):
    [interval] = belief.highest_density(0.95)
    assert belief.mode == interval[mode] == mode
    assert belief.chance(*interval) == pytest.approx(0.95)


def test_flat_and_u_shaped_densities_have_no_single_mode():
    assert BetaDistribution(1, 1).mode is None
    assert BetaDistribution(1, 1).highest_density(0.95) == []
    belief, oracle = BetaDistribution(0.3, 0.6), stats.beta(0.3, 0.6)
    (start, low), (high, end) = belief.highest_density(0.8)
    assert (belief.mode, start, end) == (None, 0, 1)
    assert oracle.cdf(low) + oracle.sf(high) == pytest.approx(0.8)
    assert oracle.pdf(low) == pytest.approx(oracle.pdf(high))


@pytest.mark.parametrize("kind", [BetaDistribution, GammaDistribution, NormalDistribution])
@pytest.mark.parametrize(("mean", "height"), [(0.3, 1.0), (0.8, 25.0)])
def test_a_belief_can_be_put_through_a_point(kind, mean, height):
    belief = kind.through(mean, height)
    assert belief.mean == pytest.approx(mean)
    assert belief.density(mean) == pytest.approx(height, rel=1e-3)
