"""What the sentences about groups claim, checked with scipy's distributions and plain loops."""

import numpy as np
from pytest import approx
from scipy import special, stats

from estimgui.panels.groups.em import findings as em
from estimgui.panels.groups.pooling import findings as pooling
from estimgui.stats.mixtures import normal, search
from tests.panels.claims import claim, example


def terms(x, m):
    return np.log(m.weights) + stats.norm.logpdf(x[:, None], m.means, m.sds)


def loglik(s, back=0):
    mixture = s.result.run.mixtures[s.result.now - back]
    return special.logsumexp(terms(s.sample["x"], mixture), axis=1).sum()


def next_shares(s):
    return special.softmax(terms(s.sample["x"], s.result.mixture), axis=1)


@claim(em.AtStart)
def nothing_has_been_done(f, s):
    return s.settings.steps == 0 and not s.settings.e_step


@claim(em.AfterEStep)
def the_bound_touches(f, s):
    shares = next_shares(s)
    bound = (shares * terms(s.sample["x"], s.result.mixture) + special.entr(shares)).sum()
    return s.settings.e_step and bound == approx(s.quantities["loglik"])


@claim(em.AfterMStep)
def the_step_gained_that_much(f, s):
    gain = loglik(s) - loglik(s, 1)
    return not s.settings.e_step and f.gain > 0 and f.gain == approx(gain, rel=1e-4)


@claim(em.TinyGain)
def the_step_gained_little(f, s):
    return abs(loglik(s) - loglik(s, 1)) < 0.001


@claim(em.Settled)
def another_step_changes_little(f, s):
    shares, now = next_shares(s), s.result.mixture
    means = s.sample["x"] @ shares / shares.sum(axis=0)
    return (
        f.loglik == approx(loglik(s))
        and (abs(means - now.means) < 1e-3 * now.sds).all()
        and shares.mean(axis=0) == approx(now.weights, abs=1e-4)
    )


@claim(em.BetterStart)
def some_start_ends_that_much_higher(f, s):
    x = s.sample["x"]
    runs = [normal.run_em(x, start, 300) for start in search._starts(x, s.settings.components)]
    ends = [special.logsumexp(terms(x, run.mixtures[-1]), axis=1).sum() for run in runs]
    return f.gain > 0 and any(end - loglik(s) == approx(f.gain, abs=0.05) for end in ends)


@claim(em.Collapsed)
def one_component_holds_only_that_value(f, s):
    shares, there = next_shares(s), s.sample["x"] == f.value
    only = shares[~there].sum(axis=0) < 1e-9 * shares[there].sum(axis=0)
    return only.any() and f.step == s.result.now + 1 <= s.settings.steps


@claim(em.Emptied)
def one_component_holds_nothing(f, s):
    return next_shares(s).sum(axis=0).min() < 1e-50


@claim(em.LowestBic)
def that_count_has_the_lowest_bic(f, s):
    x, bics = s.sample["x"], s.quantities["bics"]
    one = 2 * np.log(len(x)) - 2 * stats.norm.logpdf(x, x.mean(), x.std()).sum()
    return bics[0] == approx(one) and bics[f.components - 1] == np.nanmin(bics)


example("groups", "em", em.Emptied, start_means=[60, 1e4], steps=1)
example("groups", "em", em.Emptied, start_means=[55, 77.77], start_sds=[5, 1e-4], steps=3)
example("groups", "em", em.TinyGain, population="overlapping", steps=100)


def groups(s):
    return [s.sample["x"][s.sample.labels("group") == name] for name in s.quantities["groups"]]


def moves(s, size, share):
    centre = s.quantities["centre"]
    pairs = [(g, e) for g, e in zip(groups(s), s.quantities["estimates"], strict=True)]
    pairs = [(g.mean(), e) for g, e in pairs if len(g) == size]
    return pairs and all(e == approx(mean + share * (centre - mean)) for mean, e in pairs)


@claim(pooling.SmallGroupsMoveMore)
def each_moves_that_far(f, s):
    return moves(s, f.fewest, f.small) and moves(s, f.most, f.large) and f.small >= f.large


@claim(pooling.AllMoveAlike)
def all_move_that_far(f, s):
    sizes = {len(g) for g in groups(s)}
    return len(sizes) == 1 and moves(s, sizes.pop(), f.share)


@claim(pooling.PooledCompletely)
def all_get_the_overall_mean(f, s):
    return np.allclose([f.centre, *s.quantities["estimates"]], s.sample["x"].mean())


@claim(pooling.PoolingHelped, pooling.PoolingHurt)
def the_rmse_changes_so(f, s):
    plain, pooled = (
        np.sqrt(np.mean((each - s.settings.truths) ** 2))
        for each in (np.array([g.mean() for g in groups(s)]), s.quantities["estimates"])
    )
    helped = isinstance(f, pooling.PoolingHelped)
    return (f.plain, f.pooled) == approx((plain, pooled)) and (pooled < plain) == helped


def simulated_risks(s):
    """Each group's risk and its Monte Carlo error, from simulated means."""
    known = s.settings.source == "simulated"
    truths = s.settings.truths if known else np.array([g.mean() for g in groups(s)])
    sizes = np.array([len(g) for g in groups(s)])
    se = (s.settings.noise_sd if known else s.quantities["sigma"]) / np.sqrt(sizes)
    y = np.random.default_rng(0).normal(truths, se, (20_000, len(sizes)))
    offsets = y - np.average(y, axis=1, weights=sizes)[:, None]
    moved = (len(sizes) - 3) * offsets / ((offsets / se) ** 2).sum(axis=1)[:, None]
    risks = 1 + ((y - moved - truths) ** 2 - (y - truths) ** 2) / se**2
    # With few groups the errors have very heavy tails, so the simulation is rough.
    return risks.mean(axis=0), 5 * risks.std(axis=0) / 141 + 0.1 * (len(sizes) < 6)


@claim(pooling.TotalRiskLower, pooling.RisksAlmostEqual)
def the_total_risk_is_that_much_lower(f, s):
    risks, errors = simulated_risks(s)
    saving = 1 - risks.mean()
    if isinstance(f, pooling.RisksAlmostEqual):
        return -errors.mean() <= saving < 0.01 + errors.mean()
    return f.saving > 0 and abs(f.saving - saving) <= errors.mean()


@claim(pooling.NoGroupLoses)
def every_risk_is_lower(f, s):
    risks, errors = simulated_risks(s)
    return (risks - errors <= 1).all()


@claim(pooling.GroupLoses, pooling.GroupsLose)
def that_group_loses(f, s):
    at = s.quantities["groups"].index(f.name)
    risks, errors = simulated_risks(s)
    is_counted = (risks - errors > 1).sum() <= getattr(f, "count", 1) == s.quantities["losers"]
    return is_counted and f.excess > 0 and abs(risks[at] - 1 - f.excess) <= errors[at]


example("groups", "pooling", pooling.RisksAlmostEqual, chart="risk", unusual=5000)
example("groups", "pooling", pooling.AllMoveAlike, sizes="equal", tau=3)
example("groups", "pooling", pooling.GroupsLose, chart="risk", true_tau=12)
