"""What the sentences about least squares claim, checked by matrix formulas on the sample."""

import numpy as np
from pytest import approx

from estimgui.panels.ols.collinearity import findings as collinearity
from estimgui.panels.ols.columns import findings as columns
from estimgui.panels.ols.cost import findings as cost
from estimgui.panels.ols.hand import findings as hand
from estimgui.panels.ols.ridge import findings as ridge
from tests.panels import regression_oracles as oracle
from tests.panels.claims import claim, example


def centred(values):
    return (values - values.mean(axis=0)) * (np.ptp(values, axis=0) > 0)


def two(s):
    x = centred(np.column_stack([s.sample["x1"], s.sample["x2"]]))
    is_scaled = getattr(s.settings, "is_standardised", False)
    return x / np.where(x.std(axis=0) > 0, x.std(axis=0), 1) if is_scaled else x


def rank(x):
    lengths = np.linalg.norm(x, axis=0)
    return np.linalg.matrix_rank(x / np.where(lengths > 0, lengths, 1), tol=1e-9)


def inflation(x):
    """Each slope's standard error, over what it would be with uncorrelated predictors."""
    return np.linalg.norm(np.linalg.pinv(x / np.linalg.norm(x, axis=0)), axis=1)


claim(collinearity.ConstantPredictors)(lambda f, s: not two(s).any())
claim(collinearity.ManyEqualFits)(lambda f, s: rank(two(s)) == 1)
claim(collinearity.ExactDependence)(lambda f, s: rank(two(s)) == 1 and two(s).any(axis=0).all())
claim(collinearity.LittleCollinearity)(lambda f, s: inflation(two(s)).max() < 1.1)
claim(collinearity.InflatedErrors)(lambda f, s: inflation(two(s)) == approx(f.factor, rel=0.05))


@claim(collinearity.SumDetermined)
def _(f, s):
    x = two(s)
    slope = np.polyfit(x[:, 0], s.sample["y"], 1)[0]
    return x[:, 0] == approx(x[:, 1]) and f.total == approx(slope, abs=1e-6)


@claim(collinearity.SumIsPrecise)
def _(f, s):
    weights = np.linalg.pinv(two(s))
    return np.linalg.norm(weights.sum(axis=0)) < np.linalg.norm(weights, axis=1).min()


@claim(collinearity.PredictionsUnaffected)
def _(f, s):
    # Two uncorrelated predictors give leverages that add up to 2.
    return np.sum(two(s) * np.linalg.pinv(two(s)).T) == approx(2, abs=1e-3)


def ridge_weights(s, penalty):
    return np.linalg.pinv(np.vstack([two(s), penalty**0.5 * np.eye(2)]))[:, :-2]


def slopes(s, penalty):
    return ridge_weights(s, penalty) @ centred(s.sample["y"])


def mse(s, penalty):
    x, weights = two(s), ridge_weights(s, penalty)
    truth, variance = np.array(s.settings.truth), s.settings.noise_sd**2
    if s.settings.source != "simulated":
        truth = slopes(s, 0)
        variance = np.sum((centred(s.sample["y"]) - x @ truth) ** 2) / (len(x) - 3)
    return np.sum((weights @ x @ truth - truth) ** 2) + variance * np.sum(weights**2)


def mse_ratio(s):
    return mse(s, s.settings.penalty) / mse(s, 0)


claim(ridge.NoSingleAnswer)(lambda f, s: rank(two(s)) < 2 and s.settings.penalty == 0)
claim(ridge.OnlyRidgeAnswers)(lambda f, s: rank(two(s)) < 2 and s.settings.penalty > 0)
claim(ridge.UnbiasedWithoutPenalty)(
    lambda f, s: not s.settings.penalty and f.mse == approx(mse(s, 0), rel=1e-3)
)
claim(ridge.SimilarMse)(lambda f, s: 0.98 < mse_ratio(s) < 1.02)
claim(ridge.LowerMse)(lambda f, s: 0 < f.share == approx(1 - mse_ratio(s), abs=1e-3))
claim(ridge.FarLowerMse)(lambda f, s: mse_ratio(s) < 0.01)
claim(ridge.HigherMse)(lambda f, s: 1 < f.ratio == approx(mse_ratio(s), rel=1e-3))
claim(ridge.SameSlopes)(lambda f, s: slopes(s, s.settings.penalty) == approx(slopes(s, 0)))


@claim(ridge.SmallerSlopes)
def _(f, s):
    share = np.linalg.norm(slopes(s, s.settings.penalty)) / np.linalg.norm(slopes(s, 0))
    return f.percent == approx(100 * share, rel=1e-3)


def lowest_rss(s):
    x, y = centred(s.sample["x"]), centred(s.sample["y"])
    return np.sum((y - x * (x @ y) / (x @ x)) ** 2)


def your_rss(s):
    line = s.result.guess
    return np.sum((s.sample["y"] - line.intercept - line.slope * s.sample["x"]) ** 2)


claim(hand.ConstantPredictor)(lambda f, s: len(set(s.sample["x"])) == 1)
claim(hand.AtMinimum)(lambda f, s: your_rss(s) == approx(lowest_rss(s)))
claim(hand.NearMinimum)(lambda f, s: your_rss(s) < 1.0101 * lowest_rss(s))
claim(hand.AboveMinimum)(lambda f, s: 1 < f.ratio == approx(your_rss(s) / lowest_rss(s), rel=1e-3))
claim(hand.PerfectLineExists)(lambda f, s: lowest_rss(s) < 1e-12 and your_rss(s) > 0)


def design(s):
    """Columns with the same span as the powers of x, but far from each other."""
    x, degree = s.sample.matrix("x"), s.settings.degree
    if s.settings.interactions or any(oracle.is_factor(s, name) for name in s.settings.x):
        return oracle.model(s).exog
    z = centred(x) / np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0) / 2, 1)
    if s.settings.intercept:
        return np.hstack([np.ones((len(x), 1)), *(z ** (power + 1) for power in range(degree))])
    return np.hstack([x * z**power for power in range(degree)])


def basis(s):
    return np.linalg.qr(design(s))[0]


def unexplained(s):
    y = centred(s.sample["y"]) if s.settings.intercept else s.sample["y"]
    return np.sum((y - basis(s) @ (basis(s).T @ y)) ** 2) / (y @ y)


def slope(s):
    x = centred(s.sample["x"]) if s.settings.intercept else s.sample["x"]
    return x @ s.sample["y"] / (x @ x)


claim(columns.CoefficientsUndefined)(lambda f, s: rank(design(s)) < design(s).shape[1])
claim(columns.ConstantResponse)(lambda f, s: len(set(s.sample["y"])) == 1)
claim(columns.PerfectFit)(lambda f, s: unexplained(s) < 1e-12)
claim(columns.PositiveSlope)(lambda f, s: 0 < f.change == approx(slope(s)))
claim(columns.NegativeSlope)(lambda f, s: 0 < f.change == approx(-slope(s)))
claim(columns.ZeroSlope)(lambda f, s: slope(s) == approx(0))
claim(columns.AlmostAllExplained)(lambda f, s: unexplained(s) < 0.001)
claim(columns.VariationExplained)(
    lambda f, s: f.percent == approx(100 - 100 * unexplained(s), abs=0.05)
)
claim(columns.ErrorAgainstZero)(lambda f, s: f.percent == approx(100 * unexplained(s), abs=0.05))


@claim(columns.HighLeverage)
def _(f, s):
    return np.sum(basis(s)[list(s.sample.rows).index(f.row - 1)] ** 2) > 0.98


@claim(columns.HighLeveragePoint)
def _(f, s):
    return np.sum(basis(s)[list(s.sample["x"]).index(f.value)] ** 2) > 0.98


@claim(columns.CollinearPredictors)
def _(f, s):
    return 5 < f.vif == approx(inflation(centred(s.sample.matrix("x"))).max() ** 2, rel=1e-3)


def formula_over_descent(s):
    n, p = s.settings.n, s.settings.p
    return (n * p**2 + p**3) / (s.settings.steps * n * p)


claim(cost.TooFewRows)(lambda f, s: s.settings.p > s.settings.n)
claim(cost.DescentCostsMore)(lambda f, s: 1 < f.ratio == approx(1 / formula_over_descent(s)))
claim(cost.FormulaCostsMore)(lambda f, s: 1 < f.ratio == approx(formula_over_descent(s)))
claim(cost.SimilarCost)(lambda f, s: 0.8 < formula_over_descent(s) < 1.25)

CONSTANT = {"x1": [1, 1, 1], "x2": [2, 2, 2], "y": [1, 5, 2]}
example("ols", "collinearity", collinearity.ConstantPredictors, data=CONSTANT)
example("ols", "collinearity", collinearity.PredictionsUnaffected, gap=0.85)
example("ols", "ridge", ridge.UnbiasedWithoutPenalty, gap=1, penalty=0)
example("ols", "ridge", ridge.NoSingleAnswer, gap=0, penalty=0)
example("ols", "ridge", ridge.SimilarMse, gap=1)
example("ols", "ridge", ridge.FarLowerMse, gap=1e-5)
example("ols", "ridge", ridge.SameSlopes, source="example", penalty=0)
example("ols", "ridge", ridge.SmallerSlopes, source="example")
example("ols", "hand", hand.ConstantPredictor, data=CONSTANT)
example("ols", "hand", hand.NearMinimum, intercept=45.85, slope=5.8)
example("ols", "hand", hand.PerfectLineExists, typed={"x": [1, 3], "y": [2, 7]})
for kind, y in [
    (columns.ConstantResponse, [3, 3, 3]),
    (columns.PerfectFit, [0, 4, 8]),
    (columns.ZeroSlope, [1, 5, 1]),
    (columns.NegativeSlope, [5, 4, 1]),
]:
    example("ols", "columns", kind, data={"x": [0, 2, 4], "y": y}, x=["x"], y="y")
example("ols", "columns", columns.AlmostAllExplained, source="simulated", degree=2, noise_sd=0.001)
example("ols", "columns", columns.ErrorAgainstZero, source="simulated", degree=2, intercept=False)
FAR = {
    "a": [1, 3, 2, 5, 4, 2, 6, 900],
    "b": [2, 1, 4, 3, 5, 6, 2, 3],
    "y": [1, 2, 2, 5, 3, 4, 9, 7],
}
example("ols", "columns", columns.HighLeverage, data=FAR, x=["a", "b"], y="y")
example("ols", "cost", cost.SimilarCost, p=1000)
example("ols", "cost", cost.TooFewRows, p=1000, n=100)
# The far point has the largest residual here.
LINE = np.linspace(-1, 1, 400).tolist()
example(
    "ols",
    "columns",
    columns.HighLeveragePoint,
    data={"x": [*LINE, 130], "y": [*LINE, 0]},
    x=["x"],
    y="y",
)


@claim(columns.GroupDifference)
def _(f, s):
    high, low = oracle.predicted(s, oracle.fitted(s), {f.factor: f.higher}, {f.factor: f.lower})
    return 0 < f.change == approx(high - low, rel=1e-3)


@claim(columns.SlopeForEachGroup)
def _(f, s):
    places = [{f.factor: level, f.x: x} for level in (f.first, f.second) for x in (3, 4)]
    rises = np.diff(oracle.predicted(s, oracle.fitted(s), *places))[::2]
    return rises == approx([f.first_slope, f.second_slope], abs=1e-5 * (1 + abs(rises).max()))


@claim(columns.LargestLeverage)
def _(f, s):
    hat = np.sum(basis(s) ** 2, axis=1)
    return [hat.max(), hat[list(s.sample.rows).index(f.row - 1)]] == approx([f.leverage] * 2, 1e-3)


claim(columns.EqualLeverage)(lambda f, s: np.sum(basis(s) ** 2, axis=1) == approx(f.leverage, 1e-3))
claim(columns.Prediction)(
    lambda f, s: f.value == approx(oracle.predicted(s, oracle.fitted(s))[0], rel=1e-3)
)
TWO_GROUPS = {"x": [1, 2, 3, 4, 5, 6], "g": list("aaabbb"), "y": [0.1, 0.7, 0.1, 0.2, 0.9, 0.2]}
example(
    "ols", "columns", columns.EqualLeverage, data=TWO_GROUPS, x=["g"], y="y", diagnostic="leverage"
)
example(
    "ols",
    "columns",
    never=columns.GroupDifference,
    data=TWO_GROUPS,
    x=["g"],
    y="y",
    intercept=False,
)
example(
    "ols",
    "columns",
    columns.SlopeForEachGroup,
    data=TWO_GROUPS,
    x=["x", "g"],
    y="y",
    interactions=[["x", "g"]],
)
example(
    "ols",
    "columns",
    columns.Prediction,
    data={"x": [1, 2, 3, 4], "y": [0.1, 0.3, 0.1, 0.3]},
    at={"x": -2.5},
)
example(
    "ols",
    "collinearity",
    collinearity.SumDetermined,
    data={"x": [1, 2, 3, 4], "w": [1, 2, 3, 4], "y": [0.1, 0.7, 0.7, 0.1]},
)
