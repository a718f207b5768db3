"""What the sentences about shrinkage claim, checked by the conditions that a minimum must meet."""

import numpy as np
from pytest import approx

from estimgui.panels.shrinkage.common import findings as common
from estimgui.panels.shrinkage.contours import findings as contours
from estimgui.panels.shrinkage.paths import findings as paths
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
