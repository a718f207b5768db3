"""Each run is judged from its positions, with losses worked out again from the rows."""

import numpy as np
from scipy import optimize

from estimgui.panels.descent.common import findings as common
from estimgui.panels.descent.hunt import findings as rates
from estimgui.panels.descent.race import findings as race
from estimgui.panels.descent.steps import findings as steps
from tests.panels.claims import as_written, claim, example
from tests.panels.descent import network_claims  # noqa: F401


def runs_of(shown):
    runs = getattr(shown.result, "runs", None) or [shown.result.run]
    return list(runs.values()) if isinstance(runs, dict) else runs


def named(shown, name):
    return next(run for run in runs_of(shown) if run.optimizer.label == name)


def design_of(shown):
    keys = ["x"] if shown.settings.problem == "line" else ["x", "x2"]
    return np.column_stack([np.ones(len(shown.sample)), *(shown.sample[key] for key in keys)])


def loss_at(shown, working):
    problem = runs_of(shown)[0].problem
    if not problem.surface.rows:
        return problem.surface.loss(working[None])[0]
    theta, y = problem.in_units(working), shown.sample["y"]
    eta = design_of(shown)[:, -len(theta) :] @ theta
    if shown.settings.problem == "classes":
        return np.logaddexp(0, np.where(y, -eta, eta)).mean()
    return (y - eta).var() if shown.settings.problem == "valley" else ((y - eta) ** 2).mean()


def errors_of(run):
    return run.path.positions - run.problem.surface.optimum


def shares_left(run):
    distances = np.linalg.norm(errors_of(run), axis=1)
    return distances / distances[0]


def settles_at(run):
    return 1 + max(step for step, share in enumerate(shares_left(run)) if share > 0.01)


def curvatures_of(run):
    surface = run.problem.surface
    at = surface.centre if surface.is_quadratic else surface.optimum
    return np.linalg.eigvalsh(surface.hessian(at))


def amplification(run):
    """The spectral radius of one step along the steepest direction at the minimum."""
    beta = run.tuning.momentum * run.optimizer.uses_momentum
    pull = run.tuning.rate * curvatures_of(run)[-1]
    return np.abs(np.roots([1, pull - 1 - beta, beta])).max()


@claim(common.ZeroGradientAtStart, common.ComputedGradientIsZero)
def _(finding, shown):
    start = runs_of(shown)[0].path.positions[0]
    moves = 1e-7 * np.vstack([np.eye(len(start)), -np.eye(len(start))])
    surface = runs_of(shown)[0].problem.surface
    is_level = np.allclose(surface.loss(start + moves), surface.loss(start[None]), 1e-9, 1e-9)
    if isinstance(finding, common.ZeroGradientAtStart) and not is_level:
        return False  # A corner has no gradient.
    return all(
        np.allclose(run.path.positions, run.path.positions[0])
        and np.allclose(run.problem.surface.gradient(run.path.positions[0]), 0)
        for run in runs_of(shown)
    )


@claim(common.StartsAtMinimum)
def _(finding, shown):
    start = runs_of(shown)[0].path.positions[0]
    steps = 1e-4 * np.vstack([np.eye(len(start)), -np.eye(len(start))])
    return not any(loss_at(shown, start + step) < loss_at(shown, start) for step in steps)


@claim(steps.NoNewtonStep)
def _(finding, shown):
    run = shown.result.run
    hessian = run.problem.surface.hessian(run.path.positions[finding.steps])
    return np.linalg.matrix_rank(hessian) < len(hessian)


@claim(common.LossHasNoMinimum)
def _(finding, shown):
    design = design_of(shown)
    design[:, 1:] = (design[:, 1:] - design[:, 1:].mean(0)) / (design[:, 1:].std(0) + 1e-9)
    signed = design * (2 * shown.sample["y"] - 1)[:, None]
    return optimize.linprog(-signed.sum(0), -signed, np.zeros(len(signed)), bounds=(-1, 1)).fun < 0


@claim(common.ManyEqualMinima)
def _(finding, shown):
    design = design_of(shown)
    return np.linalg.matrix_rank(design) < design.shape[1]


@claim(common.NoLowestPointFound)
def _(finding, shown):
    return shown.settings.formula in ("a^2 - b^2", "exp(x)")


@claim(steps.RunReachesUndefinedLoss)
def _(finding, shown):
    path = shown.result.run.path
    return np.isnan(loss_at(shown, path.positions[finding.steps] + path.steps[finding.steps]))


@claim(steps.RunOverflows)
def _(finding, shown):
    path = shown.result.run.path
    with np.errstate(all="ignore"):
        ahead = path.positions[-1] + path.steps[-1]
        is_small = np.abs(path.steps[-1]).max() < 1e60 and abs(loss_at(shown, ahead)) < 1e150
    return len(path.positions) == finding.steps + 1 and not is_small


@claim(steps.LossAfterRun, steps.RunDiverges)
def _(finding, shown):
    positions = shown.result.run.path.positions
    first, last = (loss_at(shown, positions[step]) for step in (0, finding.steps))
    rises = as_written(last, finding.digits) > as_written(first, finding.digits)
    grows = rises and (last > 100 * first or amplification(shown.result.run) > 1)
    return np.allclose([finding.first, finding.last], [first, last], 1e-4) and (
        grows if isinstance(finding, steps.RunDiverges) else True
    )


@claim(steps.RateAboveLimit)
def _(finding, shown):
    limit = as_written(finding.limit, finding.digits)
    return shown.settings.rate > limit and amplification(shown.result.run) > 1


@claim(steps.RateAtLimit)
def _(finding, shown):
    moves = shown.result.run.path.steps
    return np.isclose(amplification(shown.result.run), 1) and moves[-1] @ moves[-2] < 0


@claim(steps.HessianStepIsExact)
def _(finding, shown):
    return shown.settings.optimizer == "newton" and shares_left(shown.result.run)[1] < 1e-9


@claim(steps.ConvergesIn)
def _(finding, shown):
    run = shown.result.run
    # A path that swings around a corner can end on it by luck.
    has_stayed = run.outcome.rate_limit is not None or finding.steps < run.path.length
    return has_stayed and settles_at(run) == finding.steps <= run.path.length


@claim(steps.StepsShorten)
def _(finding, shown):
    run = shown.result.run
    lengths = np.linalg.norm(np.diff(run.path.positions[: settles_at(run) + 1], axis=0), axis=1)
    return list(lengths) == sorted(lengths, reverse=True)


@claim(steps.PathOvershoots)
def _(finding, shown):
    positions = shown.result.run.path.positions
    way = shown.result.run.problem.surface.optimum - positions[0]
    before, after = (positions[finding.step - 1 : finding.step + 1] - positions[0]) @ way
    return after > way @ way and after > before


@claim(steps.EndsNearLocalMinimum)
def _(finding, shown):
    end = shown.result.run.path.positions[-1]
    nearest = optimize.minimize(lambda at: loss_at(shown, at), end, method="Nelder-Mead")
    run = shown.result.run
    another_start_can_help = not run.optimizer.is_linear or amplification(run) <= 1
    is_near = np.linalg.norm(nearest.x - end) < 0.15
    return another_start_can_help and is_near and nearest.fun > finding.lowest + 0.1


@claim(steps.EndsAtSaddleOrMaximum)
def _(finding, shown):
    end = shown.result.run.path.positions[-1]
    around = end + 1e-3 * np.random.default_rng(0).normal(size=(200, len(end)))
    slope = optimize.approx_fprime(end, lambda at: loss_at(shown, at))
    return np.abs(slope).max() < 1e-5 and min(loss_at(shown, at) for at in around) < loss_at(
        shown, end
    )


@claim(steps.SlowInValley, steps.StallsInValley)
def _(finding, shown):
    run = shown.result.run
    left, curvatures = shares_left(run), curvatures_of(run)
    fastest = 1e-6 if isinstance(finding, steps.StallsInValley) else 0.1
    is_slow = left[-1] > 0.01 and abs(left[-1] / left[-2] - 1) < fastest
    return curvatures[-1] > 25 * curvatures[0] and is_slow


@claim(steps.DistanceRemains)
def _(finding, shown):
    return np.isclose(shares_left(shown.result.run)[finding.steps], finding.share)


@claim(steps.EveryStepLowersLoss)
def _(finding, shown):
    losses = np.array([loss_at(shown, at) for at in shown.result.run.path.positions])
    return (np.diff(losses) < 1e-9 * losses[0]).all() and losses[-1] < losses[0]


@claim(steps.BatchesAreRandom)
def _(finding, shown):
    return finding.size == shown.settings.batch_size < len(shown.sample) == finding.rows


@claim(race.ConvergesFirst, race.ConvergeTogether)
def _(finding, shown):
    names = getattr(finding, "name", None) or finding.names
    return all(
        settles_at(run) == finding.steps
        if run.optimizer.label in names
        else run.path.ran_away or settles_at(run) > finding.steps
        for run in runs_of(shown)
    )


@claim(race.NoneConverges)
def _(finding, shown):
    return all(run.path.ran_away or settles_at(run) > finding.steps for run in runs_of(shown))


@claim(race.TooFewStepsToRank)
def _(finding, shown):
    return shares_left(named(shown, finding.name))[-1] <= 0.01


@claim(race.StepLengthTooSmall)
def _(finding, shown):
    run = named(shown, finding.name)
    moved = np.abs(np.diff(run.path.positions, axis=0)).max(axis=1).mean()
    return 0.5 < moved / finding.length < 1.5 and shares_left(run).min() > 0.01


@claim(race.HessianIsCostly)
def _(finding, shown):
    return finding.name == "Newton"


@claim(rates.FastestRate)
def _(finding, shown):
    factors = {rate: abs(1 - 2 * rate) for rate in shown.settings.rates}
    return factors[finding.rate] <= min(factors.values()) + 1e-12 and finding.rate < 1


@claim(rates.NoRateConverges)
def _(finding, shown):
    return all(shares_left(run)[1] > 1 - 1e-9 for run in runs_of(shown))


def _steps(expect=None, **settings):
    example("descent", "steps", expect, **settings)


_MOMENTUM = {"optimizer": "momentum", "steps": 100}
_BATCHES = {"optimizer": "minibatch"}
_SEPARABLE = {"a": [0, 1, 3, 4], "b": [1, 0, 4, 2], "y": [0, 0, 1, 1]}
_steps(never=steps.PathOvershoots, problem="line", rate=0.01, **_MOMENTUM)
_steps(steps.PathOvershoots, problem="landscape", momentum=0.9, **_MOMENTUM)
_steps(never=steps.BatchesAreRandom, problem="line", batch_size=100, rate=0.01, **_BATCHES)
_steps(common.ZeroGradientAtStart, rate=1.05, start=[3])
_steps(never=steps.EndsAtSaddleOrMaximum, problem="classes", rate=42, batch_size=1, **_BATCHES)
_steps(steps.PathOvershoots, optimizer="adam", rate=0.85, steps=20)
_steps(never=steps.RunDiverges, optimizer="adam", rate=1, start=[3.001])
_steps(steps.RunOverflows, rate=1e6)
_steps(common.NoLowestPointFound, problem="custom", formula="exp(x)")
_steps(steps.RunReachesUndefinedLoss, problem="custom", formula="x - log(x)", rate=5)
_steps(never=steps.ConvergesIn, problem="custom", formula="abs(x)", rate=0.1)
_steps(steps.NoNewtonStep, problem="custom", formula="(a + b)^2", optimizer="newton")
_steps(common.StartsAtMinimum, problem="custom", formula="abs(x - 1)", start=[1])
_steps(common.ComputedGradientIsZero, problem="custom", formula="-abs(a) + a^2", start=[0])
_steps(steps.RateAtLimit, rate=1)
_steps(steps.RunDiverges, rate=1.00000001)
_steps(steps.RateAboveLimit, problem="line", rate=0.308)
_steps(steps.RateAboveLimit, never=steps.EndsNearLocalMinimum, problem="landscape", rate=0.45)
_steps(steps.LossAfterRun, problem="valley", gap=0)
_steps(steps.HessianStepIsExact, optimizer="newton")
_steps(steps.EndsAtSaddleOrMaximum, problem="landscape", optimizer="newton")
_steps(steps.SlowInValley, problem="valley", optimizer="momentum")
_steps(common.LossHasNoMinimum, problem="classes", data=_SEPARABLE)
example("descent", "race", race.ConvergeTogether, problem="bowl", rate=0.5)
example("descent", "race", race.NoneConverges, optimizers=["plain"], rate=0.001)
example(
    "descent",
    "race",
    race.TooFewStepsToRank,
    problem="bowl",
    optimizers=["momentum"],
    momentum=0.001,
    rate=0.046,
)
example("descent", "race", race.StepLengthTooSmall, adam_rate=0.001)
example("descent", "hunt", rates.NoRateConverges, rates=[1, 1.1, 1.2, 1.5, 2])
example("descent", "hunt", common.ZeroGradientAtStart, start=[3])
