import numpy as np
import pytest

from estimgui.stats.smoothing.decomposition import Experiment, decompose, leftover_noise, simulate
from estimgui.stats.smoothing.neighbours import nearest_neighbours
from estimgui.stats.smoothing.smoothers import polynomials

X, AT = np.linspace(-1, 1, 20), np.linspace(-1, 1, 50)
TRUTH = np.sin(2 * AT)
EXPERIMENT = Experiment(X, np.sin(2 * X), 0.3, seed=4)
LEVELS = np.array([1.0, 3, 9])


def test_exact_values_match_the_hat_matrix():
    exact = decompose(polynomials(X, LEVELS), EXPERIMENT, AT, TRUTH)
    for level, degree in enumerate([1, 3, 9]):
        hat = np.vander(AT, degree + 1) @ np.linalg.pinv(np.vander(X, degree + 1))
        assert exact.bias2[level] == pytest.approx((hat @ np.sin(2 * X) - TRUTH) ** 2)
        assert exact.variance[level] == pytest.approx(0.09 * (hat**2).sum(axis=1))


def test_a_model_that_holds_the_truth_has_no_bias_at_all():
    experiment = Experiment(X, X**3, 0.3, seed=1)
    assert not decompose(polynomials(X, LEVELS), experiment, AT, AT**3).bias2[1:].any()


def test_simulation_matches_a_polyfit_loop():
    simulated = simulate(polynomials(X, LEVELS), EXPERIMENT, AT, TRUTH, 30)
    fits = np.array([np.polyval(np.polyfit(X, y, 3), AT) for y in EXPERIMENT.samples(range(30))])
    errors = ((fits - TRUTH) ** 2).mean(axis=1)
    assert simulated.error[1] == pytest.approx(errors.mean())
    assert simulated.error_se[1] == pytest.approx(errors.std(ddof=1) / 30**0.5)
    assert simulated.variance[1] == pytest.approx(fits.var(axis=0, ddof=1).mean())


@pytest.mark.parametrize("build", [polynomials, nearest_neighbours])
def test_exact_values_agree_with_a_long_simulation(build):
    fits = build(X, LEVELS)
    exact = decompose(fits, EXPERIMENT, AT, TRUTH)
    simulated = simulate(fits, EXPERIMENT, AT, TRUTH, 4000)
    variance, bias2 = exact.variance.mean(axis=1), exact.bias2.mean(axis=1)
    assert (abs(simulated.variance - variance) < 4 * simulated.variance_se).all()
    assert (abs(simulated.error - variance - bias2) < 4 * simulated.error_se).all()
    assert simulated.bias2 == pytest.approx(bias2, abs=1e-3)
    training = np.mean([fits.training_error(y) for y in EXPERIMENT.samples(range(800))], axis=0)
    expected = fits.training_error(EXPERIMENT.signal) + 0.09 * leftover_noise(
        fits.freedom, fits.moments(X, X)[1]
    )
    assert expected == pytest.approx(training, rel=0.04)
