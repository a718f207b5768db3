"""Every kind of exercise that ships, against an oracle and against its view."""

import inspect
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import optimize, special, stats

from estimgui.lessons import staging
from estimgui.lessons.lint.giveaways import charts_of
from estimgui.lessons.practice.kinds import exercises, listed_kinds
from estimgui.lessons.seen import output_of
from estimgui.panels import REGISTRY


def z_value(level):
    return round(stats.norm.interval(level)[1], 3)


def round_half_up(value, decimals):
    return np.floor(value * 10**decimals + 0.5) / 10**decimals


def slope_at(function, x):
    """Exact for a quadratic."""
    return (function(x + 1) - function(x - 1)) / 2


def lowest_point(function):
    return optimize.minimize_scalar(function, bounds=(-99, 99), options={"xatol": 1e-9}).x


# Each argument is a random value, or else a result of the view that the text gives to the student.
ORACLES = {
    # Errors and scores
    "mean_absolute_error": lambda y, f: np.abs(y - f).mean(),
    "root_mean_squared_error": lambda y, f: np.linalg.norm(y - f) / len(y) ** 0.5,
    "r_squared": lambda y, f: 1 - np.mean((y - f) ** 2) / np.var(y),
    "brier_score": lambda o, p: np.square(o - p).mean(),
    "log_loss": lambda o, p: -stats.bernoulli.logpmf(o, p).mean(),
    # Least squares
    "least_squares_slope": lambda x, y: stats.linregress(x, y).slope,
    "least_squares_intercept": lambda x, y: stats.linregress(x, y).intercept,
    "least_squares_prediction": lambda x, y, new_x: np.polyval(np.polyfit(x, y, 1), new_x),
    "slope_standard_error": lambda x, y: stats.linregress(x, y).stderr,
    "variance_inflation_factor": lambda x1, x2: np.linalg.inv(np.corrcoef(x1, x2))[0, 0],
    # Gradient descent
    "one_gradient_step": lambda x0, eta: x0 - eta * slope_at(lambda x: (x - 3) ** 2, x0),
    "momentum_steps": lambda x0, eta, m: 3 + (x0 - 3) * ((1 - 2 * eta) ** 2 - 2 * eta * m),
    "learning_rate_limit": lambda a: optimize.brentq(lambda eta: abs(1 - 2 * a * eta) - 1, 1e-6, 9),
    "gradient_step_for_slope": lambda x, y, eta: (
        -eta * slope_at(lambda b: np.mean((y - b * x) ** 2), 0)
    ),
    "newton_step": lambda c, x0: (
        x0 - np.poly1d([1, 0, 0, -c, 0]).deriv()(x0) / np.poly1d([1, 0, 0, -c, 0]).deriv(2)(x0)
    ),
    # Bias, variance and mean squared error
    "standard_error_of_proportion": lambda p, n: stats.binom.std(n, p) / n,
    "expected_variance_with_divisor_n": lambda n, sigma: stats.chi2.mean(n - 1) * sigma**2 / n,
    "mean_squared_error_of_estimator": lambda n, sigma, mu, c: stats.norm(
        c * mu - mu, c * sigma / n**0.5
    ).moment(2),
    "bias_of_estimator": lambda mu, a, c: np.average([mu, a], weights=[c, 1 - c]) - mu,
    "sample_size_for_standard_error": lambda n, se, wanted: next(
        m for m in range(1, 999) if se * (n / m) ** 0.5 <= wanted + 1e-9
    ),
    # Confidence intervals and tests
    "t_interval": lambda level, n, m, s: (
        m + round(stats.t.isf((1 - level) / 2, n - 1), 3) * s / n**0.5
    ),
    "proportion_interval": lambda level, n, k: (
        k / n - z_value(level) * stats.bernoulli.std(k / n) / n**0.5
    ),
    "sample_size_for_margin": lambda level, p, wanted: next(
        n for n in range(1, 9999) if z_value(level) * (p * (1 - p) / n) ** 0.5 <= wanted
    ),
    "variance_interval": lambda level, n, s: (
        (n - 1) * s**2 / round(stats.chi2.interval(level, n - 1)[0], 3)
    ),
    "standardised_mean": lambda n, mu, m: (m - mu) / stats.gamma.std(n, scale=mu / n),
    "wald_statistic": lambda x, null: (
        (x.mean() - null) ** 2 / (stats.poisson.var(x.mean()) / len(x))
    ),
    # Maximum likelihood
    "exponential_mle": lambda x: 1 / stats.expon.fit(x, floc=0)[1],
    "normal_sigma_mle": lambda x: stats.norm.fit(x)[1],
    "uniform_moments": lambda x: x.mean() / stats.uniform.mean(),
    "bernoulli_log_likelihood": lambda n, k, p: stats.bernoulli.logpmf(np.arange(n) < k, p).sum(),
    "standard_error_from_information": lambda x: stats.poisson.std(x.sum()) / len(x),
    "cramer_rao_bound": lambda n, lam: 1 / (n * stats.expon.var(scale=1 / lam)),
    # Losses and generalised linear models
    "huber_loss": lambda k, y, f: special.huber(k, y - f),
    "normal_log_likelihood_of_line": lambda r, sigma: stats.norm.logpdf(r, scale=sigma).sum(),
    "odds_ratio": lambda a, c: (
        stats.fisher_exact([[int(a), 10 - int(a)], [int(c), 10 - int(c)]]).statistic
    ),
    "logistic_probability": lambda b0, b1, new_x: special.expit(b0 + b1 * new_x),
    "poisson_regression_mean": lambda b0, b1, new_x: np.exp(b0) * np.exp(b1) ** new_x,
    # Bayesian estimation
    "beta_posterior_mean": lambda a, b, n, k: stats.beta.mean(a + k, b + n - k),
    "beta_posterior_mode": lambda a, b, n, k: optimize.brentq(
        lambda p: (a - 1 + k) / p - (b - 1 + n - k) / (1 - p), 0.01, 0.99
    ),
    "gamma_posterior_mean": lambda a, b, x: stats.gamma.mean(a + x.sum(), scale=1 / (b + len(x))),
    "normal_posterior_mean": lambda m0, tau, sigma, n, m: (
        m0 + (m - m0) * tau**2 / (tau**2 + sigma**2 / n)
    ),
    "normal_credible_interval": lambda given, tau, sigma, n: (
        given + z_value(0.95) * tau * sigma / np.hypot(sigma, tau * n**0.5)
    ),
    # Markov chain Monte Carlo
    "metropolis_acceptance": lambda m, s, now, proposal: min(
        1, stats.norm.pdf(proposal, m, s) / stats.norm.pdf(now, m, s)
    ),
    "chain_average": lambda proposals, accepted: proposals[
        np.maximum.accumulate(np.arange(5) * (accepted == 1))
    ].mean(),
    "gibbs_draw": lambda x, sigma, z: stats.norm.ppf(
        stats.norm.cdf(z), x.mean(), sigma / len(x) ** 0.5
    ),
    "monte_carlo_error": lambda posterior_sd, effective_sample_size: (
        round(posterior_sd[0], 1) / round(effective_sample_size[0]) ** 0.5
    ),
    # Ridge and lasso
    "ridge_slope": lambda x, y, lam: lowest_point(lambda b: np.sum((y - b * x) ** 2) + lam * b**2),
    "lasso_slope": lambda x, y, lam: lowest_point(
        lambda b: np.sum((y - b * x) ** 2) + lam * abs(b)
    ),
    "ridge_penalty_from_prior": lambda sigma, tau: (
        np.diff(stats.norm.logpdf([0, 1], scale=tau))[0]
        / np.diff(stats.norm.logpdf([0, 1], scale=sigma))[0]
    ),
    "lasso_penalty_from_prior": lambda sigma, b: (
        np.diff(stats.laplace.logpdf([0, 1], scale=b))[0]
        / np.diff(stats.norm.logpdf([0, 1], scale=sigma))[0]
    ),
    # Standard errors and the bootstrap
    "sample_standard_deviation": lambda x: np.std(x, ddof=1),
    "standard_error_of_mean": lambda x: stats.sem(x),
    "basic_bootstrap_interval": lambda m, percentile_interval: (
        m + (m - round_half_up(percentile_interval[0], 1))
    ),
    "bootstrap_bias_correction": lambda estimate, bias: (
        2 * round(estimate, 2) - round(estimate + bias, 2)
    ),
    "chance_in_resample": lambda x: stats.binom.sf(0, len(x), 1 / len(x)),
    # The trade-off between bias and variance
    "expected_prediction_error": lambda level, f, s, sigma: stats.norm(
        level - f, np.hypot(s, sigma)
    ).moment(2),
    "nearest_neighbours_mean": lambda a, c, at, x: (
        c + a * x[np.argsort(abs(x - at))[:3]] ** 2
    ).mean(),
    "expected_training_error": lambda degree, n, sigma: (
        sigma**2
        * np.mean(1 - np.sum(np.linalg.qr(np.vander(np.arange(n), int(degree) + 1)).Q ** 2, axis=1))
    ),
    "leave_one_out_error": lambda y: np.mean(
        [(y[i] - np.delete(y, i).mean()) ** 2 for i in range(4)]
    ),
    # Mixtures and partial pooling
    "em_responsibility": lambda w, x, m1, m2, s: special.softmax(
        np.log([w, 1 - w]) + np.log(stats.norm.pdf(x[1], [m1, m2], s).round(3))
    )[0],
    "em_new_mean": lambda x, r: np.average(x, weights=r),
    "em_new_weight": lambda x, w, m1, m2, s: (
        special.softmax(np.log([w, 1 - w]) + stats.norm.logpdf(x[:, None], [m1, m2], s), axis=1)[
            :, 0
        ]
        .round(3)
        .mean()
    ),
    "pooling_weight": lambda tau, sigma: np.average([1, 0], weights=[4 / sigma**2, 1 / tau**2]),
    "pooled_estimate": lambda tau, sigma, m, overall: np.average(
        [m, overall], weights=[4 / sigma**2, 1 / tau**2]
    ),
}
IN_THE_VIEW = {
    "mean_absolute_error": "mae",
    "root_mean_squared_error": "rmse",
    "r_squared": "r2",
    "brier_score": "brier",
    "log_loss": "log_loss",
    "least_squares_slope": "coefficients[1]",
    "least_squares_intercept": "coefficients[0]",
    "least_squares_prediction": "coefficients[0] + coefficients[1] * new_x",
    "slope_standard_error": "standard_errors[1]",
    "variance_inflation_factor": "vif[0]",
    "one_gradient_step": "position[0]",
    "momentum_steps": "position[0]",
    "learning_rate_limit": "rate_limit",
    "gradient_step_for_slope": "position[1]",
    "newton_step": "position[0]",
    "standard_error_of_proportion": "mean.exact_standard_error",
    "expected_variance_with_divisor_n": "var_n.exact_mean",
    "mean_squared_error_of_estimator": "shrunk.exact_mse",
    "bias_of_estimator": "shrunk.exact_bias",
    "sample_size_for_standard_error": "mean.exact_variance * n / wanted^2",
    "t_interval": "t_interval[1]",
    "proportion_interval": "wald_interval[0]",
    "variance_interval": "chi2_interval[1]",
    "wald_statistic": "wald",
    "exponential_mle": "mle[0]",
    "normal_sigma_mle": "mle[1]",
    "uniform_moments": "moments[0]",
    "bernoulli_log_likelihood": "loglik",
    "standard_error_from_information": "standard_errors[0]",
    "cramer_rao_bound": "cramer_rao",
    "normal_log_likelihood_of_line": "max_loglik",
    "odds_ratio": "ratios[1]",
    "logistic_probability": "1 / (1 + exp(-coefficients[0] - coefficients[1] * new_x))",
    "poisson_regression_mean": "exp(coefficients[0] + coefficients[1] * new_x)",
    "beta_posterior_mean": "posterior_mean",
    "beta_posterior_mode": "posterior_mode",
    "gamma_posterior_mean": "posterior_mean",
    "normal_posterior_mean": "posterior_mean",
    "normal_credible_interval": "credible_interval[1]",
    "metropolis_acceptance": "acceptance_probability",
    "chain_average": "posterior_mean[0]",
    "gibbs_draw": "position[0]",
    "ridge_slope": "map[1]",
    "lasso_slope": "map[1]",
    "ridge_penalty_from_prior": "penalty",
    "lasso_penalty_from_prior": "penalty",
    "sample_standard_deviation": "estimate",
    "standard_error_of_mean": "formula_standard_error",
    "basic_bootstrap_interval": "basic_interval[1]",
    "bootstrap_bias_correction": "estimate - bias",
    "expected_prediction_error": "bias^2 + `sd`^2 + noise_variance",
    "nearest_neighbours_mean": "mean_prediction",
    "expected_training_error": "training_error",
    "leave_one_out_error": "cv_error",
    "em_new_mean": "means[0]",
    "em_new_weight": "weights[0]",
    "pooling_weight": "kept[0]",
    "pooled_estimate": "estimates[0]",
}
every_kind = pytest.mark.parametrize("kind", listed_kinds())


@cache
def variants(kind):
    return exercises(REGISTRY, listed_kinds()[kind], count=6, seed=1)


def scope_of(exercise):
    return exercise.rules.answered_scope(exercise.kind.step, exercise.variant)


def test_every_tab_has_kinds_and_every_kind_has_an_oracle():
    assert set(ORACLES) == set(listed_kinds())
    counts = Counter(kind.step.scene.panel for kind in listed_kinds().values())
    assert len(counts) == 13 and min(counts.values()) >= 4


@every_kind
def test_the_key_agrees_with_its_oracle(kind):
    names = inspect.signature(ORACLES[kind]).parameters
    for each in variants(kind):
        given = [np.array(scope_of(each).value(name))[()] for name in names]
        assert each.answer == pytest.approx(ORACLES[kind](*given), abs=1e-6), each.prompt


@pytest.mark.parametrize("kind", IN_THE_VIEW)
def test_the_view_gives_an_answer_that_is_marked_right(kind):
    """They differ only where the text gives rounded numbers."""
    for each in variants(kind):
        in_view = scope_of(each).number(IN_THE_VIEW[kind])
        assert in_view == pytest.approx(each.answer, abs=each.tolerance), each.prompt


@every_kind
def test_the_solution_is_marked_right_and_each_mistake_is_named(kind):
    assert len({each.prompt for each in variants(kind)}) == 6
    for each in variants(kind):
        last_result = re.findall(r"= (-?[\d.]+)\$", each.step.solution)
        assert any(
            float(text) == pytest.approx(each.answer, abs=each.tolerance) for text in last_result
        )
        assert each.step.hints and len(each.mistakes) >= 2
        for mistake, value in each.mistakes:
            assert each.judge(f"{value:.5f}").mistake == mistake.name, each.prompt
        assert not re.search(r"[-+−] [-−]\d|<<", each.prompt + each.step.solution)


@every_kind
def test_the_scene_has_the_parts_that_the_kind_names(kind):
    each = variants(kind)[0]
    scene = output_of(each.rules.revealed(each.kind.step, each.variant)).scene
    assert set(each.step.shown) <= set(staging.part_ids(scene))
    assert each.question.chart in {"", *charts_of(scene)}
