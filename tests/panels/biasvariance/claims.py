import numpy as np
from numpy.polynomial.legendre import legvander
from pytest import approx

from estimgui.panels.biasvariance.common import findings as common
from estimgui.panels.biasvariance.double import findings as double
from estimgui.panels.biasvariance.fits import findings as fits
from estimgui.panels.biasvariance.folds import findings as folds
from estimgui.panels.biasvariance.learning import findings as learning
from estimgui.panels.biasvariance.probe import findings as probe
from estimgui.panels.biasvariance.stopping import findings as stopping
from tests.panels.claims import as_written, claim, example

GRID = np.linspace(-1, 1, 50)


def penalised(design, new, penalty):
    """Ridge with a free intercept; with no penalty, the minimum-norm fit."""
    n, means = len(design), design.mean(axis=0)
    stacked = np.vstack([design - means, penalty**0.5 * np.eye(design.shape[1])])
    centring = np.eye(n) - 1 / n
    return 1 / n + (new - means) @ np.linalg.pinv(stacked, rcond=1e-13)[:, :n] @ centring


def weights(settings, level, x, at):
    """The smoother matrix. A level of None stands for the chosen powers."""
    if level is None:
        powers = np.array(settings.powers, dtype=int)
        return at[:, None] ** powers @ np.linalg.pinv(x[:, None] ** powers)
    if "terms" in settings.applying:
        return penalised(
            *(legvander(each, int(level) - 1)[:, 1:] for each in (x, at)), settings.ridge
        )
    if settings.model == "ridge":
        return penalised(*(each[:, None] ** np.arange(1, 13) for each in (x, at)), level)
    if settings.model == "knn":
        distances = np.abs(at[:, None] - x)
        last = np.sort(distances)[:, [int(level) - 1]]
        tied = np.abs(distances - last) < 1e-12
        nearer = (distances < last) & ~tied
        return (nearer + tied * ((level - nearer.sum(1)) / tied.sum(1))[:, None]) / level
    return legvander(at, int(level)) @ np.linalg.pinv(legvander(x, int(level)))


def own_level(settings):
    return None if settings.model == "powers" else settings.level


def moments(shown, level, at=GRID, n=None):
    """The bias and the variance at each point."""
    population = shown.result.repeated.population
    x = shown.settings.experiment(population, n or shown.settings.n).x
    matrix = weights(shown.settings, level, x, at)
    bias = matrix @ population.truth(x) - population.truth(at)
    return bias, population.noise**2 * (matrix**2).sum(axis=1)


def parts(shown, level, n=None):
    bias, variance = moments(shown, level, n=n)
    return np.array([np.mean(bias**2), variance.mean()])


def error(shown, level, n=None):
    return parts(shown, level, n).sum()


def least_error(shown):
    levels = shown.result.levels[np.isfinite(shown.result.errors.error)]
    return min(error(shown, level) for level in levels if level > 0)


def near(value):
    return approx(value, rel=1e-3, abs=1e-9)


def is_more_flexible(shown, one, other):
    return (one.level > other.level) == (shown.settings.model == "polynomial")


def has_parity(shown, parity):
    truth = shown.result.repeated.population.truth
    return truth(-GRID) == approx(truth(GRID) * (-1 if parity == "odd" else 1))


@claim(common.TooFewPoints)
def _(finding, shown):
    s = shown.settings
    if "folds" in s.applying:
        x = shown.sample["x"]
        held = -(-len(x) // min(s.folds, len(x)))
        points = (len(x) if s.model == "knn" else len(set(x))) - held
    else:
        points = s.n
    if s.model == "powers":
        # Symmetric x values count once for odd powers, and once for even ones.
        return points <= 2 * len(s.powers)
    return points < s.level + (s.model == "polynomial")


@claim(common.NoError)
def _(finding, shown):
    at = np.array([shown.settings.probe]) if "probe" in shown.settings.applying else GRID
    return np.abs(moments(shown, own_level(shown.settings), at)).max() < 1e-12


@claim(fits.AverageFitIsZero)
def _(finding, shown):
    average = moments(shown, None)[0] + shown.result.repeated.population.truth(GRID)
    return has_parity(shown, finding.parity) and np.abs(average).max() < 1e-7


@claim(fits.PowersEqualPolynomial)
def _(finding, shown):
    return error(shown, None) == near(least_error(shown)) == error(shown, finding.best_terms - 1)


@claim(fits.PowersBeatPolynomial, fits.PowersTrailPolynomial)
def _(finding, shown):
    own, best = error(shown, None), error(shown, finding.best_terms - 1)
    is_quoted = (
        finding.error == near(own) and finding.best_error == near(least_error(shown)) == best
    )
    written = {as_written(each, finding.digits) for each in (finding.error, finding.best_error)}
    return (
        is_quoted
        and len(written) == 2
        and (own < best) == (type(finding) is fits.PowersBeatPolynomial)
    )


@claim(fits.IrreducibleError)
def _(finding, shown):
    noise2 = shown.result.repeated.population.noise**2
    share = noise2 / (noise2 + error(shown, shown.settings.level))
    return (finding.noise_variance, finding.share) == near((noise2, share))


@claim(fits.Interpolates)
def _(finding, shown):
    x = shown.result.repeated.experiment.x
    return np.allclose(
        weights(shown.settings, finding.model.level, x, x), np.eye(finding.n), atol=1e-5
    )


@claim(fits.PowerAddsOnlyVariance)
def _(finding, shown):
    higher, lower = parts(shown, finding.degree), parts(shown, finding.lower)
    return (
        has_parity(shown, finding.parity) and higher[0] == near(lower[0]) and higher[1] > lower[1]
    )


@claim(fits.LowestError, fits.NearLowestError)
def _(finding, shown):
    allowed = 1.0001 if type(finding) is fits.LowestError else 1.0201
    return error(shown, finding.model.level) <= allowed * least_error(shown)


@claim(fits.Underfits, fits.Overfits, fits.HigherError)
def _(finding, shown):
    own, best = parts(shown, finding.model.level), parts(shown, finding.best.level)
    is_flexible = is_more_flexible(shown, finding.model, finding.best)
    has_cause = {
        fits.Underfits: own[0] > best[0] and not is_flexible,
        fits.Overfits: own[1] > best[1] and is_flexible,
    }.get(type(finding), True)
    return has_cause and own.sum() > best.sum() == near(least_error(shown))


@claim(fits.ErrorShares)
def _(finding, shown):
    own = parts(shown, shown.settings.level)
    return [finding.bias, finding.variance] == approx(own / own.sum(), abs=1e-3)


@claim(probe.AtTheJump)
def _(finding, shown):
    values = shown.result.repeated.population.truth(
        shown.settings.probe + np.array([-1e-9, 0, 1e-9])
    )
    return values.tolist() == [-1, 0, 1]


@claim(probe.MostlyVariance, probe.PredictsTooHigh, probe.PredictsTooLow)
def _(finding, shown):
    at = np.array([shown.settings.probe])
    (bias,), (variance,) = moments(shown, own_level(shown.settings), at)
    share = bias**2 / (bias**2 + variance)
    if type(finding) is probe.MostlyVariance:
        return share < 0.05 and finding.sd == near(variance**0.5)
    signed = finding.bias * (1 if type(finding) is probe.PredictsTooHigh else -1)
    return (signed, finding.sd, finding.share) == near((bias, variance**0.5, share))


def by_level(shown, values):
    return dict(zip(shown.result.holdout.levels, values, strict=True))


@claim(
    folds.ChosenByCrossValidation,
    folds.WithinOneStandardError,
    folds.LessFlexibleThanChoice,
    folds.MoreFlexibleThanChoice,
)
def _(finding, shown):
    # test_numbers.py checks the folds' errors against a polyfit loop.
    crossed = shown.result.holdout.folds
    each = by_level(shown, crossed.by_fold.T)
    mean = {level: np.average(errors, weights=crossed.sizes) for level, errors in each.items()}
    own, best = mean[shown.settings.level], mean[finding.best.level]
    if best != approx(np.nanmin(list(mean.values()))):
        return False
    if type(finding) is folds.ChosenByCrossValidation:
        return own == best
    if type(finding) is folds.WithinOneStandardError:
        standard_error = each[finding.best.level].std(ddof=1) / len(crossed.sizes) ** 0.5
        return own <= (best + standard_error) * (1 + 1e-9)
    is_flexible = is_more_flexible(shown, finding.model, finding.best)
    return own > best and is_flexible == (type(finding) is folds.MoreFlexibleThanChoice)


@claim(folds.BetterOnNewData)
def _(finding, shown):
    holdout = shown.result.holdout
    x, y = (shown.sample[key][~holdout.held] for key in "xy")
    own, best = (
        np.mean((weights(shown.settings, level, x, GRID) @ y - holdout.population.truth(GRID)) ** 2)
        for level in (shown.settings.level, holdout.levels[shown.result.best])
    )
    return own < best


@claim(
    stopping.LowestAtTheEnd,
    stopping.NearLowestValidation,
    stopping.BeforeLowestValidation,
    stopping.AfterLowestValidation,
)
def _(finding, shown):
    errors, steps = by_level(shown, shown.result.holdout.validation), shown.settings.steps
    best = min(errors, key=errors.get)
    if type(finding) is stopping.LowestAtTheEnd:
        return best == max(errors)
    if type(finding) is stopping.NearLowestValidation:
        return errors[steps] - errors[best] <= 0.05 * errors[best]
    is_before = type(finding) is stopping.BeforeLowestValidation
    return finding.best == best != steps and (steps < best) == is_before


@claim(stopping.TrueErrorLowestElsewhere)
def _(finding, shown):
    errors = by_level(shown, shown.result.holdout.actual)
    return finding.steps == min(errors, key=errors.get)


@claim(learning.MostlyBias, learning.MostlyVarianceOverall)
def _(finding, shown):
    bias2, variance = parts(shown, own_level(shown.settings))
    return (bias2 > variance) == (type(finding) is learning.MostlyBias)


@claim(learning.MoreDataReduceError, learning.MoreDataChangeLittle, learning.MoreDataRaiseError)
def _(finding, shown):
    level = own_level(shown.settings)
    change = error(shown, level, finding.factor * shown.settings.n) / error(shown, level) - 1
    if type(finding) is learning.MoreDataChangeLittle:
        return abs(change) < 0.01
    return change == near(
        finding.share * (1 if type(finding) is learning.MoreDataRaiseError else -1)
    )


@claim(double.NumericallyUnstable, double.RidgeShrinks)
def _(finding, shown):
    s, x = shown.settings, shown.result.repeated.experiment.x
    if type(finding) is double.RidgeShrinks:
        return s.ridge > 0
    return np.linalg.cond(legvander(x, s.terms - 1)) > 1e9


@claim(double.RidgeAtThreshold)
def _(finding, shown):
    return finding.error == near(error(shown, finding.n)) and finding.n == shown.settings.n


@claim(double.FewerTermsThanPoints, double.UniqueInterpolation, double.MinimumNormInterpolation)
def _(finding, shown):
    s, repeated = shown.settings, shown.result.repeated
    fitted = np.interp(repeated.experiment.x, repeated.at, repeated.curves[0])
    if type(finding) is double.FewerTermsThanPoints:
        return s.terms < s.n and not s.ridge
    is_unique = type(finding) is double.UniqueInterpolation
    passes = np.abs(fitted - repeated.y).max() < 1e-3 * np.abs(repeated.y).max()
    return passes and (s.terms == s.n) == is_unique


@claim(double.BelowThresholdError, double.NotBelowThresholdError)
def _(finding, shown):
    is_lower = error(shown, shown.settings.terms) < error(shown, finding.n)
    return is_lower == (type(finding) is double.BelowThresholdError)


@claim(double.SmallerModelIsBest)
def _(finding, shown):
    others = {*range(2, shown.settings.n + 1), shown.settings.terms}
    return error(shown, finding.terms) == near(min(error(shown, terms) for terms in others))


def case(view, expect=None, **settings):
    example("biasvariance", view, expect, **settings)


case("fits", common.TooFewPoints, n=6, degree=6)
case("fits", fits.PowersEqualPolynomial, model="powers", powers=[0, 1, 2, 3])
case("fits", fits.PowersTrailPolynomial, model="powers", powers=[1])
case("fits", fits.NearLowestError, model="ridge", penalty=0.05)
case("fits", fits.HigherError, truth="wave", n=8, degree=5, noise=0.02, design="random")
case("probe", probe.AtTheJump, truth="step", probe=0)
case("probe", probe.PredictsTooHigh, probe=-0.5)
case("probe", common.NoError, model="powers", powers=[1], probe=0)
case("folds", folds.BetterOnNewData, truth="line", degree=1, seed=81)
case("stopping", stopping.TrueErrorLowestElsewhere, steps=10_000, seed=6)
case("learning", learning.MoreDataReduceError, model="ridge", penalty=30, n=100, noise=0.1)
case("learning", learning.MoreDataRaiseError, model="knn", neighbours=2, n=50, truth="line")
case("learning", learning.MoreDataChangeLittle, model="powers", powers=[])
case("double", double.NumericallyUnstable, n=40, terms=40, design="random")
case("double", double.RidgeShrinks, n=40, terms=40, design="random", ridge=0.1)
case("double", double.NotBelowThresholdError, n=4, terms=100, noise=0.02)
case(
    "fits",
    fits.PowersBeatPolynomial,
    model="powers",
    powers=[1, 3, 5, 7, 9],
    truth="step",
    noise=0.02,
)
