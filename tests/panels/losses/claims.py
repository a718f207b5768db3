"""Fits are checked against scipy's densities and optimizers."""

import numpy as np
from scipy import optimize, special, stats

from estimgui.panels.losses.boundary import findings as boundary
from estimgui.panels.losses.common.findings import NoFiniteFit
from estimgui.panels.losses.glm import findings as glm
from estimgui.panels.losses.noise import findings as noise
from estimgui.panels.losses.roads import findings as methods
from estimgui.panels.losses.typed import findings as typed
from tests.panels import regression_oracles as oracle
from tests.panels.claims import claim, example

LOSSES = {
    "normal": lambda y, eta: (y - eta) ** 2,
    "laplace": lambda y, eta: np.abs(y - eta),
    "bernoulli": lambda y, eta: np.logaddexp(0, np.where(y, -eta, eta)),
    "poisson": lambda y, eta: 2 * special.kl_div(y, np.exp(eta)),
}
LOG_DENSITIES = {
    "normal": lambda y, eta: stats.norm.logpdf(y, eta),
    "laplace": lambda y, eta: stats.laplace.logpdf(y, eta),
    "bernoulli": lambda y, eta: stats.logistic.logcdf(np.where(y, eta, -eta)),
    "poisson": lambda y, eta: y * eta - np.exp(eta) - special.gammaln(y + 1),
}


def rows(shown):
    return shown.sample["x"], shown.sample["y"]


def fitted(shown, name="coefficients"):
    return np.polyval(shown.quantities[name][::-1], shown.sample["x"])


def passes(shown):
    y, mark = shown.sample["y"], shown.settings.pass_mark
    return y >= (y.mean() if mark is None else mark)


def has_best_slope(model, x, y, slope):
    """No nearby slope does better, each with its own best intercept."""

    def lowest(b):
        eta = b * (x - x.mean())
        with np.errstate(over="ignore"):
            return optimize.minimize_scalar(
                lambda a: LOSSES[model](y, a + eta).sum(), tol=1e-12
            ).fun

    return all(lowest(slope) <= lowest(slope + d / np.ptp(x)) + 1e-6 for d in (-0.05, 0.05))


@claim(NoFiniteFit)
def _(finding, shown):
    x, y = rows(shown)
    ones = passes(shown) if "boundary" in shown.quantities else y > 0
    match finding.notice_id:
        case "separable_classes":
            return x[ones].max() <= x[~ones].min() or x[~ones].max() <= x[ones].min()
        case "one_class":
            return len(set(ones)) == 1
        case "zero_counts":
            return set(x[ones]) in (set(), {x.min()}, {x.max()})
    return len(set(x)) == 1


@claim(noise.ImpossibleOutcomes)
def _(finding, shown):
    most = {"Bernoulli": 1, "Poisson": 1e9}[finding.family]
    return any(value % 1 or not 0 <= value <= most for value in shown.sample["y"])


@claim(noise.LineThroughEveryPoint)
def _(finding, shown):
    return np.allclose(fitted(shown), shown.sample["y"])


@claim(noise.LikelihoodGivesLoss)
def _(finding, shown):
    (x, y), eta, model = rows(shown), fitted(shown), shown.settings.noise
    others = [eta + a + b * stats.zscore(x) for a, b in [(0.1, 0), (-0.1, 0), (0, 0.1), (0, -0.1)]]
    return all(
        LOSSES[model](y, other).sum() >= LOSSES[model](y, eta).sum() - 1e-6
        and LOG_DENSITIES[model](y, other).sum() <= LOG_DENSITIES[model](y, eta).sum() + 1e-6
        for other in others
    )


@claim(noise.LargestLossShare)
def _(finding, shown):
    losses = LOSSES[shown.settings.noise](shown.sample["y"], fitted(shown))
    return abs(losses.max() / losses.sum() - finding.share) < 0.005


@claim(noise.LeveragePointMovesSlope)
def _(finding, shown):
    (x, y), model = rows(shown), shown.settings.noise
    far = np.abs(stats.zscore(x)).argmax()
    leverage = (1 + stats.zscore(x)[far] ** 2) / len(x)
    return (
        leverage > 1.5 * (2 / len(x)) * (1 - 1 / len(x))
        and has_best_slope(model, x, y, finding.slope)
        and has_best_slope(model, np.delete(x, far), np.delete(y, far), finding.without)
    )


@claim(methods.EverySlopeFitsEqually)
def _(finding, shown):
    return len(set(shown.sample["x"])) == 1


def agree_with_scipy(shown, *names):
    x, y = rows(shown)
    best = y.mean() + stats.linregress(x, y).slope * (x - x.mean())
    return all(np.allclose(fitted(shown, name), best, atol=1e-3 * y.std() + 1e-8) for name in names)


@claim(methods.DescentHasNotArrived)
def _(finding, shown):
    left = abs(1 - 2 * shown.settings.rate) ** finding.steps
    return agree_with_scipy(shown, "closed_form", "maximum_likelihood") and np.isclose(
        finding.share, left, atol=5e-5
    )


@claim(methods.ThreeMethodsAgree)
def _(finding, shown):
    return agree_with_scipy(shown, "closed_form", "maximum_likelihood", "descent")


@claim(boundary.PassPredictedAbove, boundary.PassPredictedBelow)
def _(finding, shown):
    x, side = shown.sample["x"], -1 if type(finding) is boundary.PassPredictedBelow else 1
    slope = side * abs(shown.quantities["log_odds"][1])
    # These are the likelihood equations of logistic regression.
    residuals = passes(shown) - special.expit(slope * (x - finding.boundary))
    return np.allclose([residuals.mean(), (residuals * stats.zscore(x)).mean()], 0, atol=1e-5)


@claim(boundary.NoBetterThanMajority)
def _(finding, shown):
    correct = np.sum((fitted(shown, "log_odds") > 0) == passes(shown))
    return correct <= np.bincount(passes(shown)).max()


@claim(boundary.OneClassPredicted)
def _(finding, shown):
    return len(set(fitted(shown, "log_odds") > 0)) == 1


@claim(boundary.LogisticCurveIsFlat)
def _(finding, shown):
    return abs(np.corrcoef(shown.sample["x"], passes(shown))[0, 1]) < 1e-6


@claim(boundary.ClassLiesInTheMiddle)
def _(finding, shown):
    return np.count_nonzero(np.diff(passes(shown)[shown.sample["x"].argsort()])) == 2


_FAR = {"x": [1, 2, 3, 4, 5, 60], "y": [1, 2, 3, 4, 5, -40]}
_MIDDLE = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 1, 1, 0, 0]}
_UNRELATED = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 1, 1, 0, 1, 0]}
_CONSTANT = {"x": [2, 2, 2], "y": [1, 2, 4]}
_COLUMNS = {"x": "x", "y": "y"}
example("losses", "noise", noise.LeveragePointMovesSlope, data=_FAR, noise="laplace", **_COLUMNS)
example("losses", "noise", noise.ImpossibleOutcomes, data=_FAR, noise="poisson", **_COLUMNS)
example("losses", "noise", noise.LineThroughEveryPoint, data={"x": [1, 3], "y": [2.5, 7]})
example("losses", "roads", methods.EverySlopeFitsEqually, data=_CONSTANT, **_COLUMNS)
example("losses", "roads", methods.ThreeMethodsAgree, data=_MIDDLE, **_COLUMNS)
example("losses", "boundary", boundary.LogisticCurveIsFlat, data=_MIDDLE, **_COLUMNS)
example("losses", "boundary", boundary.ClassLiesInTheMiddle, data=_MIDDLE, **_COLUMNS)
example("losses", "boundary", boundary.PassPredictedBelow, data=_UNRELATED, **_COLUMNS)
example(
    "losses",
    "boundary",
    boundary.NoBetterThanMajority,
    data={"x": [1, 2, 3, 4, 5, 6, 7], "y": [0, 1, 1, 0, 1, 0, 0]},
    **_COLUMNS,
)
example(
    "losses",
    "boundary",
    boundary.OneClassPredicted,
    data={"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 1, 0, 0, 0]},
    **_COLUMNS,
)


def typed_residuals(shown):
    intercept, slope = shown.quantities["coefficients"]
    return shown.sample["y"] - intercept - slope * shown.sample["x"]


@claim(typed.LossImpliesNoise)
def _(finding, shown):
    noise, residuals = shown.result.noise, typed_residuals(shown)
    sizes = np.abs(residuals).mean() * np.geomspace(1e-9, 1e20, 6000)
    at = np.concatenate([-sizes[::-1], sizes])
    size = 1e-3 * np.abs(residuals).mean()
    x = (shown.sample["x"] - shown.sample["x"].mean()) / shown.sample["x"].std()
    nearby = [residuals + size * (a + b * x) for a in (-1, 0, 1) for b in (-1, 0, 1)]
    highest = max(noise.log_density(each).sum() for each in nearby)
    area = np.trapezoid(np.exp(noise.log_density(at)), at)
    far = noise.log_density(1e3 * np.abs(residuals).mean() + np.linspace(0, 10, 200_000))
    fades = far.max() < noise.log_density(at).max() - 3
    return fades and abs(area - 1) < 2e-3 and highest < shown.quantities["max_loglik"] + 1e-5


@claim(typed.LossImpliesNoNoise)
def _(finding, shown):
    losses = shown.settings.loss(np.array([-1e12, -1e6, 1e6, 1e12]))
    return losses[0] <= losses[1] or losses[3] <= losses[2]


@claim(typed.NoBestLine)
def _(finding, shown):
    losses = shown.settings.loss(np.array([-1e9, 0, 1e9]))
    return np.ptp(shown.sample["x"]) == 0 or losses[1] >= losses[[0, 2]].min()


@claim(typed.PointsAroundLine)
def _(finding, shown):
    residuals = typed_residuals(shown)
    size = abs(shown.quantities["coefficients"][0]) + np.abs(shown.sample["y"]).max()
    slack = 1e-6 * np.abs(residuals).mean() + 1e-12 * size
    return all(
        (side > slack).sum() <= said <= (side > 0).sum()
        for side, said in ((residuals, finding.above), (-residuals, finding.below))
    )


example("losses", "typed", typed.NoBestLine, formula="exp(e)")


def separates(s):
    """Whether some direction helps a row for ever and harms none, by linear programming."""
    x, y = oracle.model(s).exog, s.sample["y"]
    x = np.linalg.qr(x)[0] * len(x) ** 0.5
    side = 2 * y - 1 if s.settings.noise == "bernoulli" else -1.0 * (y == 0)
    helped, held = (x * side[:, None])[side != 0], x[side == 0]
    found = optimize.linprog(
        -helped.sum(axis=0), -helped, np.zeros(len(helped)), held, np.zeros(len(held)), (-1, 1)
    )
    return -found.fun > 1e-6


def outcomes(s):
    return s.sample.table.column(s.sample.name("y")).labels[s.sample.rows]


def ratio(f, s, before, after):
    means = oracle.predicted(s, oracle.fitted(s), before, after)
    if s.settings.noise == "bernoulli":
        assert set(outcomes(s)[s.sample["y"] == 1]) == {f.value}
        means = means / (1 - means)
    return means[1] / means[0]


@claim(glm.NotDetermined)
def _(f, s):
    x = oracle.model(s).exog
    return np.linalg.matrix_rank(x) < len(s.quantities["terms"])


@claim(glm.OddsPerUnit, glm.RatePerUnit)
def _(f, s):
    x = oracle.frame(s)[f.x]
    step = x.std() / 100
    if float(f"{f.ratio:.{f.digits}g}") == 1:
        return False
    found = ratio(f, s, {f.x: x.median()}, {f.x: x.median() + step})
    return np.isclose(np.log(found) / step, np.log(f.ratio), rtol=1e-4, atol=1e-6)


@claim(glm.OddsOfGroup, glm.RateOfGroup)
def _(f, s):
    return np.isclose(f.ratio, ratio(f, s, {f.factor: f.reference}, {f.factor: f.level}))


@claim(glm.NumberSeparates)
def _(f, s):
    steps = s.sample["y"][np.lexsort([s.sample["y"], oracle.frame(s)[f.x]])]
    falling = s.sample["y"][np.lexsort([s.sample["y"], -oracle.frame(s)[f.x]])]
    return separates(s) and (min(np.diff(steps)) >= 0 or min(np.diff(falling)) >= 0)


@claim(glm.GroupSeparates)
def _(f, s):
    return separates(s) and set(outcomes(s)[oracle.frame(s)[f.factor] == f.level]) == {f.value}


@claim(glm.DevianceExplained)
def _(f, s):
    fit = oracle.fitted(s)
    return np.allclose([f.null, f.deviance], [fit.null_deviance, fit.deviance], atol=1e-6)


@claim(glm.Overdispersed)
def _(f, s):
    fit = oracle.fitted(s)
    return f.dispersion > 1.5 and np.isclose(f.dispersion, fit.pearson_chi2 / fit.df_resid)


claim(glm.OneOutcome)(lambda f, s: set(outcomes(s)) == {f.value} and separates(s))
claim(glm.PredictorsSeparate)(lambda f, s: separates(s))
claim(glm.PredictedProbability)(
    lambda f, s: (
        0 < f.probability < 1
        and np.isclose(f.probability, oracle.predicted(s, oracle.fitted(s))[0])
    )
)
claim(glm.PredictedCount)(lambda f, s: np.isclose(f.mean, oracle.predicted(s, oracle.fitted(s))[0]))

ARMS = {"a": [1, 2, 3, 4, 5, 6, 7, 8, 9], "b": [3, 1, 2, 9, 4, 6, 2, 8, 5], "arm": list("uvw" * 3)}
for kind, noise_model, x, y in [
    (glm.NotDetermined, "bernoulli", ["a", "a"], [0, 1, 0, 1, 0, 1, 1, 0, 1]),
    (glm.OneOutcome, "poisson", ["a"], [0] * 9),
    (glm.GroupSeparates, "bernoulli", ["a", "arm"], [0, 1, 1, 1, 0, 1, 0, 1, 1]),
    (glm.GroupSeparates, "poisson", ["a", "arm"], [0, 1, 2, 0, 3, 1, 0, 1, 4]),
    (glm.PredictorsSeparate, "bernoulli", ["a", "b"], [0, 1, 1, 0, 1, 0, 1, 0, 1]),
    (glm.OddsOfGroup, "bernoulli", ["arm"], [0, 1, 1, 1, 0, 0, 0, 1, 1]),
    (glm.RateOfGroup, "poisson", ["arm"], [1, 1, 2, 2, 3, 1, 0, 1, 4]),
]:
    example("losses", "glm", kind, data={**ARMS, "y": y}, noise=noise_model, x=x, y="y")
example("losses", "glm", glm.DevianceExplained, interactions=[["hours", "group"]])
example("losses", "glm", glm.PredictedProbability, at={"hours": 3, "group": "B"})
example("losses", "glm", glm.PredictedCount, noise="poisson", at={"hours": 3})
example("losses", "glm", glm.PredictedProbability, at={"hours": 100})
example(
    "losses",
    "glm",
    glm.DevianceExplained,
    noise="poisson",
    data={"x": [1e9, 2e9, 3e9, 4e9, 5e9, 6e9], "y": [1, 2, 4, 8, 15, 33]},
)
example("losses", "typed", typed.NoBestLine, formula="max(e, 0)")


for dipping in "e^2 * (1 + sin(e))", "e^2 * sin(e)^2", "abs(e) * (1 + cos(e))":
    example("losses", "typed", never=typed.LossImpliesNoise, formula=dipping)
example("losses", "typed", typed.LossImpliesNoise, formula="e^2 * (2 + sin(e))")
_RESULTS = {
    "hours": [6.5, 5, 4, 3, 2, 1.5],
    "result": ["fail", "fail", "pass", "fail", "pass", "pass"],
}
example("losses", "boundary", boundary.PassPredictedBelow, data=_RESULTS)
