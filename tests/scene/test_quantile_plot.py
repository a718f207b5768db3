import numpy as np
from pytest import approx
from scipy import stats
from statsmodels.graphics.gofplots import ProbPlot

from estimgui.scene.common.quantile_plot import quantile_chart


def test_points_keep_their_order_and_match_statsmodels():
    for n, offset in (7, 3 / 8), (40, 1 / 2):
        values = np.random.default_rng(n).exponential(size=n)
        line, points = quantile_chart(values, "x").marks
        assert points.y is values
        assert points.x[values.argsort()] == approx(
            ProbPlot(values, a=offset).theoretical_quantiles
        )
        quartiles = np.interp(stats.norm.ppf([0.25, 0.75]), line.x, line.y)
        assert quartiles == approx(np.quantile(values, [0.25, 0.75]))


def test_a_fitted_distribution_is_compared_with_the_diagonal():
    line, points = quantile_chart(np.arange(20.0), "x", stats.expon.ppf).marks
    assert points.x == approx(stats.expon.ppf((np.arange(20) + 0.5) / 20))
    assert line.x == approx(line.y)
