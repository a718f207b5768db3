"""What the scoreboard's sentences claim, checked by the definitions of the scores."""

import numpy as np
from pytest import approx
from scipy.optimize import linprog
from scipy.special import xlogy

from estimgui.panels.scoreboard.common import findings as common
from estimgui.panels.scoreboard.forecasts import findings as forecasts
from estimgui.panels.scoreboard.honesty import findings as honesty
from estimgui.panels.scoreboard.line import findings as line
from estimgui.panels.scoreboard.numbers import findings as numbers
from tests.panels.claims import claim, example


def actual(s):
    return s.sample["y" if s.sample.names("y") else "actual"]


def errors(s):
    if s.sample.names("x"):
        yours = s.result.yours.line
        return actual(s) - yours.intercept - yours.slope * s.sample["x"]
    return actual(s) - s.result.predicted


def against_mean(s):
    return np.mean(errors(s) ** 2) / np.var(actual(s))


def place(f, s):
    return list(s.sample.rows).index(f.row - 1)


claim(common.NoErrors)(lambda f, s: errors(s) == approx(0, abs=1e-9))
claim(common.SameAsMean)(lambda f, s: against_mean(s) == approx(1))
claim(common.WorseThanMean, numbers.PerhapsNotPredictions)(lambda f, s: against_mean(s) > 1)
claim(common.FarBetterThanMean)(lambda f, s: against_mean(s) < 0.001)
claim(common.BetterThanMean)(lambda f, s: against_mean(s) == approx(1 - f.percent / 100))
claim(numbers.EqualErrors)(lambda f, s: np.abs(errors(s)) == approx(abs(errors(s)[0])))
claim(line.MeanDistance)(lambda f, s: np.abs(errors(s)).mean() == approx(f.mae))


@claim(line.LineAtMean)
def _(f, s):
    x, y = s.sample["x"] - s.sample["x"].mean(), actual(s)
    can_improve = (
        abs(x @ errors(s)) > 1e-9 or lowest_total_error(x, y) < np.abs(errors(s)).sum() - 1e-9
    )
    return can_improve and y - errors(s) == approx(y.mean())


def lowest_total_error(x, y):
    return -linprog(-y, A_eq=[np.ones(len(x)), x], b_eq=[0, 0], bounds=(-1, 1)).fun


@claim(numbers.LargestErrorShare, line.OneLargeError)
def _(f, s):
    sizes = np.abs(errors(s))
    row = place(f, s) if hasattr(f, "row") else sizes.argmax()
    shares = [part[row] / part.sum() for part in (sizes, sizes**2)]
    return sizes.max() < 1e-9 or shares == approx([f.absolute, f.squared])


@claim(numbers.RmseAboveMae)
def _(f, s):
    return 1 < f.ratio == approx(np.mean(errors(s) ** 2) ** 0.5 / np.abs(errors(s)).mean())


@claim(line.NearLowestRmse)
def _(f, s):
    x, y = s.sample["x"] - s.sample["x"].mean(), actual(s)
    return np.linalg.norm(errors(s)) <= 1.0101 * np.linalg.norm(
        y - np.polyval(np.polyfit(x, y, 1), x)
    )


@claim(line.NearLowestMae)
def _(f, s):
    x, y = s.sample["x"] - s.sample["x"].mean(), actual(s)
    return np.abs(errors(s)).sum() <= 1.0101 * lowest_total_error(x, y)


def given(s):
    """The probability that each forecast gave to what happened."""
    return np.where(s.sample["actual"] == 1, s.result.stated, 1 - s.result.stated)


def gains(s):
    """Over always forecasting 50%: the signs for the Brier score and log loss."""
    return np.sign([0.25 - np.mean((1 - given(s)) ** 2), np.log(2 * given(s)).mean()]).tolist()


claim(forecasts.CertainAndRight)(lambda f, s: (given(s) == 1).all())
claim(forecasts.CertainAndWrong)(lambda f, s: given(s)[place(f, s)] == 0)
claim(forecasts.SameBrierAsHalf)(lambda f, s: np.mean((1 - given(s)) ** 2) == approx(0.25))
claim(forecasts.BetterThanHalf)(lambda f, s: gains(s) == [1, 1])
claim(forecasts.WorseThanHalf)(lambda f, s: gains(s) == [-1, -1])
claim(forecasts.OnlyBrierBetter)(lambda f, s: gains(s) in ([1, -1], [1, 0]))
claim(forecasts.OnlyBrierWorse)(lambda f, s: gains(s) in ([-1, 1], [-1, 0]))


@claim(forecasts.RowsNotScored)
def _(f, s):
    pairs = zip(s.sample["actual"], s.result.stated, strict=True)
    return f.rows == sum(y not in (0, 1) or not 0 <= p <= 1 for y, p in pairs)


@claim(forecasts.ConfidenceAndAccuracy)
def _(f, s):
    right = np.mean([0.5 if q == 0.5 else q > 0.5 for q in given(s)])
    return [f.sure, f.right] == approx([np.mean([max(q, 1 - q) for q in given(s)]), right])


@claim(forecasts.WorstForecastHappened, forecasts.WorstForecastDidNotHappen)
def _(f, s):
    q, row = given(s), place(f, s)
    return (
        s.sample["actual"][row] == isinstance(f, forecasts.WorstForecastHappened)
        and q[row] < np.delete(q, row).min()
        and f.percent == approx(100 * s.result.stated[row])
        and f.share == approx(np.log(q[row]) / np.log(q).sum(), abs=1e-3)
    )


GRID = np.linspace(0, 1, 101)


def mae(s, p):
    return s.settings.chance * (1 - p) + (1 - s.settings.chance) * p


def proper_scores(s, p):
    c = s.settings.chance
    return np.array([c * (1 - p) ** 2 + (1 - c) * p**2, -xlogy(c, p) - xlogy(1 - c, 1 - p)])


claim(honesty.MaeConstant)(lambda f, s: np.ptp(mae(s, GRID)) < 1e-12)
claim(honesty.MaeLowestAt)(lambda f, s: GRID[mae(s, GRID).argmin()] == f.forecast)
claim(honesty.LogLossInfinite)(lambda f, s: np.isinf(proper_scores(s, s.settings.stated)[1]))


@claim(honesty.ProperScoresLowest)
def _(f, s):
    return (proper_scores(s, s.settings.stated) <= proper_scores(s, GRID).min(axis=1) + 1e-12).all()


@claim(honesty.ProperScoresCouldFall)
def _(f, s):
    return (
        np.diff(proper_scores(s, np.linspace(s.settings.stated, s.settings.chance, 5))) < 0
    ).all()


@claim(honesty.MaeRewardsExaggeration)
def _(f, s):
    both = np.array([s.settings.stated, s.settings.chance])
    is_worse = (np.diff(proper_scores(s, both)) < 0).all()
    return is_worse and f.yours < f.honest and [f.yours, f.honest] == approx(mae(s, both))


for kind, outcomes, stated in [
    (forecasts.CertainAndRight, [1, 0], [1, 0]),
    (forecasts.RowsNotScored, [1, 0], [0.5, 1.2]),
    (forecasts.OnlyBrierBetter, [1] * 5, [0.001, 0.9, 0.9, 0.9, 0.9]),
    (forecasts.OnlyBrierWorse, [1, 1], [1, 0.28]),
    (forecasts.WorstForecastHappened, [1, 0], [0.01, 0.3]),
]:
    data = {"y": outcomes, "p": stated}
    example("scoreboard", "forecasts", kind, data=data, actual="y", predicted="p")
example(
    "scoreboard",
    "forecasts",
    never=forecasts.WorstForecastHappened,
    typed={"y": [1, 1], "p": [0.3, 0.3]},
)
example("scoreboard", "numbers", common.NoErrors, typed={"a": [1, 5], "b": [1, 5]})
example("scoreboard", "numbers", common.FarBetterThanMean, typed={"a": [1, 500], "b": [2, 500]})
example("scoreboard", "numbers", numbers.PerhapsNotPredictions, source="example", fitted=False)
example("scoreboard", "line", line.NearLowestRmse, intercept=2.1, slope=0.587, show_squared=True)
example(
    "scoreboard",
    "line",
    line.NearLowestMae,
    typed={"x": [1, 2, 4], "y": [1, 5, 4]},
    intercept=0,
    slope=1,
    show_absolute=True,
)
example("scoreboard", "honesty", honesty.MaeConstant, chance=0.5)
example("scoreboard", "line", never=line.LineAtMean, typed={"x": [1, 2, 3, 4], "y": [1, 2, 2, 1]})
