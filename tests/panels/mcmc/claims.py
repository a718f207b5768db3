import math

import numpy as np
from arviz_stats.base import array_stats
from pytest import approx

from estimgui.panels.mcmc.diagnose import findings as diagnose
from estimgui.panels.mcmc.walk import findings as walk
from tests.panels.claims import CEILINGS, claim, example

CEILINGS["mcmc"] = {"draws": 400, "warmup": 100, "step": 200, "leapfrog_steps": 10}


def log_posterior(shown, theta):
    """From the family's density of each observation, which the chains do not use."""
    settings, parameters = shown.settings, shown.settings.model.parameters
    if not all(p.limits[0] < v < p.limits[1] for p, v in zip(parameters, theta, strict=True)):
        return -math.inf
    prior = type(settings).prior.read(settings).log()
    with np.errstate(all="ignore"):
        height = settings.model.log_density(shown.sample["x"], list(theta)).sum()
    return height + float(prior({p.key: v for p, v in zip(parameters, theta, strict=True)}))


def log_ratio(shown):
    chain = shown.result.chain
    return log_posterior(shown, chain.proposals[-1]) - log_posterior(shown, chain.points[-2])


def moved(shown):
    return (shown.result.chain.points[-1] == shown.result.chain.proposals[-1]).all()


def stayed(shown):
    return (shown.result.chain.points[-1] == shown.result.chain.points[-2]).all()


@claim(walk.HigherDensity)
def higher(finding, shown):
    return log_ratio(shown) > 0 and moved(shown)


@claim(walk.LowerDensity)
def lower(finding, shown):
    return finding.ratio == approx(math.exp(log_ratio(shown)), rel=1e-4)


@claim(walk.FarLowerDensity)
def far_lower(finding, shown):
    return log_ratio(shown) < math.log(1e-6) and stayed(shown)


@claim(walk.PathFollowed)
def path_ends_at_the_proposal(finding, shown):
    path, chain = shown.result.path, shown.result.chain
    ends = np.array([chain.points[-2], chain.proposals[-1]])
    return path[[0, -1]] == approx(ends) and 0 < finding.chance <= 1


@claim(walk.PathFailed)
def path_failed(finding, shown):
    return shown.quantities["acceptance_probability"] < 1e-5 and stayed(shown)


@claim(walk.Accepted)
def accepted(finding, shown):
    return finding.uniform < shown.quantities["acceptance_probability"] and moved(shown)


@claim(walk.Rejected)
def rejected(finding, shown):
    return finding.uniform > shown.quantities["acceptance_probability"] and stayed(shown)


@claim(walk.DrawnInTurn, walk.DrawnDirectly)
def every_draw_is_new(finding, shown):
    points = shown.result.chain.points
    size = 2 if isinstance(finding, walk.DrawnInTurn) else 1
    return points.shape[1] == size and np.diff(points, axis=0).all()


def index_of(finding, shown):
    return [each.symbol for each in shown.settings.model.parameters].index(finding.symbol)


def r_hats(shown):
    with np.errstate(all="ignore"):
        return array_stats.rhat(shown.result.draws, chain_axis=1, draw_axis=2)


@claim(diagnose.NotMoving)
def not_moving(finding, shown):
    return any(len(np.unique(each)) <= 12 for each in shown.result.draws)


@claim(diagnose.NotMixed)
def not_mixed(finding, shown):
    return 1.05 < finding.r_hat == approx(r_hats(shown)[index_of(finding, shown)])


@claim(diagnose.Mixed)
def mixed(finding, shown):
    draws = shown.result.draws[index_of(finding, shown)]
    size = float(array_stats.ess(draws, chain_axis=0, draw_axis=1))
    is_counted = finding.draws == 4 * shown.settings.draws
    is_counted &= all(share_missed(shown, i) < 0.04 + 20 / size for i in range(len(r_hats(shown))))
    return max(r_hats(shown)) < 1.05 and is_counted and finding.size == approx(size, 0.05, 1)


def share_missed(shown, index):
    draws, marginal = shown.result.draws[index], shown.result.posterior.exact.marginals[index]
    outside = (marginal.axis.values < draws.min()) | (marginal.axis.values > draws.max())
    return marginal.masses[outside].sum()


@claim(diagnose.RegionMissed)
def region_missed(finding, shown):
    share = share_missed(shown, index_of(finding, shown))
    return max(r_hats(shown)) < 1.05 and 0.02 < finding.share == approx(share, abs=0.03)


def moves(shown):
    return np.diff(shown.result.points[..., shown.settings.warmup :])


@claim(diagnose.ShortSteps)
def short_steps(finding, shown):
    spreads = [m.quantile(0.84) - m.quantile(0.16) for m in shown.result.posterior.exact.marginals]
    is_short = (np.median(np.abs(moves(shown)), axis=(1, 2)) < np.array(spreads) / 4).all()
    return is_short and finding.rate == approx(moves(shown).any(axis=0).mean())


@claim(diagnose.MostlyRejected)
def mostly_rejected(finding, shown):
    return 0.15 > finding.rate == approx(moves(shown).any(axis=0).mean())


@claim(diagnose.Ridge)
def ridge(finding, shown):
    exact = shown.result.posterior.exact
    grid = np.meshgrid(*(axis.values for axis in exact.axes), indexing="ij")
    matrix = np.cov([each.ravel() for each in grid], aweights=exact.masses.ravel())
    correlation = matrix[0, 1] / math.sqrt(matrix[0, 0] * matrix[1, 1])
    return abs(correlation) > 0.9 and finding.correlation == approx(correlation)


example("mcmc", "walk", walk.DrawnDirectly, sampler="gibbs", family="exponential")
example("mcmc", "walk", walk.PathFailed, sampler="hamiltonian", step_size=30)
example("mcmc", "diagnose", diagnose.NotMoving, step_size=1000, draws=20)
for further in [], [2.5]:  # With 2.5, the mode that is missed is the smaller one.
    example(
        "mcmc",
        "diagnose",
        diagnose.RegionMissed,
        data={"x": [-5.3, -5.1, -5, -4.9, -4.7, 4.7, 4.9, 5, 5.1, 5.3, *further]},
        family="cauchy",
        prior="exp(-30 scale)",
        draws=2000,
        **{f"start_{number}": [5, 0.2] for number in "1234"},
    )
example("mcmc", "diagnose", family="custom", sampler="gibbs")
