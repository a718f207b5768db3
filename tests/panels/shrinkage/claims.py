"""What the sentences about shrinkage claim, checked by the conditions that a minimum must meet."""

import numpy as np
from pytest import approx

from estimgui.panels.shrinkage.choose import findings as choose
from estimgui.panels.shrinkage.common import findings as common
from estimgui.panels.shrinkage.contours import findings as contours
from estimgui.panels.shrinkage.paths import findings as paths
from estimgui.stats.regression.penalised import penalised_problem
from estimgui.stats.sampling.draws import uniforms
from tests.panels.claims import claim, example


def raw(s):
    return np.hstack([s.sample.matrix(key) for key in ("x", "x1", "x2") if s.sample.names(key)])


def units(s):
    varies = np.ptp(raw(s), axis=0) > 0
    return np.where(varies & s.settings.standardize, raw(s).std(axis=0), 1)


def x(s):
    return (raw(s) - raw(s).mean(axis=0)) * (np.ptp(raw(s), axis=0) > 0) / units(s)


def y(s):
    return s.sample["y"] - s.sample["y"].mean()


def ols(s):
    return np.linalg.lstsq(x(s), y(s))[0]


def is_singular(s):
    lengths = np.linalg.norm(x(s), axis=0)
    return not lengths.all() or np.linalg.matrix_rank(x(s) / lengths, tol=1e-9) < len(lengths)


def estimate(s):
    """The reported MAP slopes, after a check that they minimise RSS + λ·penalty."""
    slopes, penalty = s.quantities["map"][1:] * units(s), s.quantities["penalty"]
    gradient = x(s).T @ (y(s) - x(s) @ slopes)
    slack = 1e-6 * (np.linalg.norm(x(s), axis=0) * np.linalg.norm(y(s)) + 1e-6)
    if s.settings.prior == "laplace":
        slack, target = slack + penalty / 2 * (slopes == 0), penalty / 2 * np.sign(slopes)
    else:
        target = penalty * slopes
    assert (np.abs(gradient - target) <= slack).all()
    return slopes


def share(s, order):
    return 100 * np.linalg.norm(estimate(s), order) / np.linalg.norm(ols(s), order)


def gain(s):
    truth = s.settings.true_slopes() * units(s)
    return np.linalg.norm(ols(s) - truth) - np.linalg.norm(estimate(s) - truth)


claim(common.NoSingleAnswer)(lambda f, s: is_singular(s) and s.settings.prior == "flat")
claim(common.NoShrinkage)(lambda f, s: estimate(s) == approx(ols(s), rel=1e-4, abs=1e-8))
claim(common.PriorGivesAnswer)(lambda f, s: is_singular(s) and np.isfinite(estimate(s)).all())
claim(contours.BothSlopesZero)(lambda f, s: not estimate(s).any())
claim(contours.TouchAtCorner)(
    lambda f, s: np.count_nonzero(estimate(s)) == 1 and s.settings.prior == "laplace"
)
claim(contours.NothingToShrink)(lambda f, s: [*ols(s), *estimate(s)] == approx([0] * 4, abs=1e-9))
claim(contours.RidgeShrinks)(lambda f, s: 100.001 > f.percent == approx(share(s, 2), rel=1e-3))
claim(contours.LassoShrinks)(lambda f, s: 100.001 > f.percent == approx(share(s, 1), rel=1e-3))
claim(paths.LassoZeros)(
    lambda f, s: (f.zeros, f.total) == (np.sum(estimate(s) == 0), x(s).shape[1])
)
claim(paths.LassoKeepsAll)(lambda f, s: estimate(s).all())
claim(paths.CloserToTruth)(lambda f, s: gain(s) > 0)
claim(paths.FartherFromTruth)(lambda f, s: gain(s) < 0)
claim(paths.TruthUnknown)(lambda f, s: s.settings.source != "simulated")


@claim(contours.OneSlopeZero)
def _(f, s):
    return [s.sample.name(key) == f.name for key in ("x1", "x2")] == list(estimate(s) == 0)


@claim(contours.PosteriorMeans)
def _(f, s):
    # The tests of the priors compare this quantity with numerical integration.
    return [f.first, f.second] == approx(s.quantities["posterior_mean"][1:] * units(s))


@claim(paths.RidgeFreedom)
def _(f, s):
    stacked = np.vstack([x(s), s.quantities["penalty"] ** 0.5 * np.eye(f.total)])
    return f.freedom == approx(np.sum(np.linalg.qr(stacked)[0][: -f.total] ** 2), abs=1e-3)


example("shrinkage", "contours", common.NoSingleAnswer, prior="flat", correlation=1)
example("shrinkage", "contours", contours.BothSlopesZero, prior="laplace", penalty=1e4)
example("shrinkage", "contours", contours.LassoShrinks, prior="laplace")
example(
    "shrinkage",
    "contours",
    contours.NothingToShrink,
    data={"a": [1, 4, 2, 7], "b": [3, 1, 5, 5], "y": [2] * 4},
)
example("shrinkage", "paths", paths.LassoKeepsAll, prior="laplace", penalty=0.01)
example("shrinkage", "paths", paths.FartherFromTruth, penalty=1e4)
# One slope grows here, although the pair is closer to (0, 0).
example(
    "shrinkage",
    "contours",
    contours.RidgeShrinks,
    truth=[3, 0],
    correlation=0.9,
    penalty=10,
    sigma=0.5,
)


def fold_errors_by_loop(s, rows, folds):
    """Sums of squared errors by fold and λ, refitting and predicting each fold's own rows."""
    x, y, penalties, sums = raw(s), s.sample["y"], s.result.validation.penalties, []
    for fold in range(min(folds, len(rows))):
        test = rows[fold::folds]
        train = np.setdiff1d(rows, test)
        centre, spread = x[train].mean(axis=0), x[train].std(axis=0)
        varies = np.ptp(x[train], axis=0) > 0
        z = (x - centre) / np.where(varies & s.settings.standardize, spread, 1) * varies
        target = y - y[train].mean()
        if s.settings.prior == "normal":
            u, d, vt = np.linalg.svd(z[train], full_matrices=False)
            slopes = d / (d**2 + penalties[:, None]) * (u.T @ target[train]) @ vt
        else:
            slopes = penalised_problem(z[train], target[train]).lasso(penalties)
        sums.append(np.sum((slopes @ z[test].T - target[test]) ** 2, axis=1))
    return np.array(sums)


def shuffled(s):
    return np.argsort(uniforms(s.settings.seed, len(s.sample), "folds"))


@claim(choose.BestPenalty, choose.SmallestPenaltyBest, choose.LargestPenaltyBest)
def _(f, s):
    errors = fold_errors_by_loop(s, shuffled(s), s.settings.folds).sum(axis=0)
    if isinstance(f, choose.BestPenalty):
        at = list(s.result.validation.penalties).index(f.penalty)
    else:
        at = 0 if isinstance(f, choose.SmallestPenaltyBest) else -1
    return errors[at] == approx(errors.min(), rel=1e-6)


@claim(choose.OptimisticError)
def _(f, s):
    rows, folds, honest = shuffled(s), s.settings.folds, 0
    outer = fold_errors_by_loop(s, rows, folds)
    for fold, errors in enumerate(outer):
        inner = fold_errors_by_loop(s, np.delete(rows, np.s_[fold::folds]), 5).sum(axis=0)
        honest += errors[np.flatnonzero(inner <= inner.min() * (1 + 1e-12))[-1]]
    return f.share == approx(1 - outer.min(axis=1).sum() / honest, abs=0.005)


STRAIGHT = {"x": list(range(10)), "y": list(range(10))}
example("shrinkage", "choose", choose.SmallestPenaltyBest, data=STRAIGHT)
example("shrinkage", "choose", choose.LargestPenaltyBest, data={**STRAIGHT, "y": [1] * 10})
