"""A normal mixture after some E and M steps."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.groups.em.settings import HORIZON, MOST_COMPONENTS, START, EmSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.mixtures import normal
from estimgui.stats.mixtures.normal import EmRun, Mixture
from estimgui.stats.mixtures.search import best_logliks
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

MOST_VISITS = 2 * 10**8
_runs: Memo[EmRun] = Memo()
_searches: Memo[list[float]] = Memo(2 * MOST_COMPONENTS)


@dataclass(frozen=True)
class EmResult(Result):
    run: EmRun
    now: int
    """The step of `run` to show."""
    has_failed: bool
    """Whether EM could not go as far as was asked."""
    is_settled: bool
    last_e_step: int | None
    """The step whose mixture gave the present responsibilities."""
    best_loglik: float
    """From other starts. It is NaN until EM has settled."""
    bics: Floats | None

    @property
    def mixture(self) -> Mixture:
        return self.run.mixtures[self.now]


def _start(settings: EmSettings, x: Floats) -> Mixture:
    usual = normal.quantile_start(x, settings.components)
    parts = []
    for key, default in zip(START, (usual.weights, usual.means, usual.sds), strict=True):
        given = settings.values()[key]
        if len(given) not in (0, settings.components):
            raise InputError(
                f"{key} has {count(len(given), 'number')}; give one for each of the "
                f"{settings.components} components, or none."
            )
        parts.append(np.array(given) if given else default)
    return Mixture(parts[0] / parts[0].sum(), parts[1], parts[2])


def _best_logliks(settings: EmSettings, sample: Sample) -> dict[int, float]:
    """By number of components. One search for all of them costs little more than for one."""
    every = tuple(range(1, MOST_COMPONENTS + 1))
    counts = every if settings.chart == "bic" else (settings.components,)
    found = _searches.get((sample, counts), lambda: best_logliks(sample["x"], counts))
    return dict(zip(counts, found, strict=True))


def _check(settings: EmSettings, x: Floats) -> None:
    if (distinct := len(np.unique(x))) <= settings.components:
        raise InputError(
            f"The data have {count(distinct, 'different value')}, and a mixture needs more "
            "different values than components; add values or lower the number of components."
        )
    if not 1e-40 <= np.ptp(x) <= 1e45:
        raise InputError("The range of the values must be from 10⁻⁴⁰ to 10⁴⁵; change their unit.")
    if len(x) * settings.steps > MOST_VISITS:
        raise InputError(
            f"{settings.steps:,} steps over {len(x):,} values would take too long; "
            f"take at most {MOST_VISITS // len(x):,} steps."
        )


def compute(settings: EmSettings, sample: Sample) -> EmResult:
    x, components, steps = sample["x"], settings.components, settings.steps
    _check(settings, x)
    horizon = HORIZON * (steps // HORIZON + 1) + 1
    key = sample, components, horizon, *(settings.values()[each] for each in START)
    run = _runs.get(key, lambda: normal.run_em(x, _start(settings, x), horizon))
    now = min(steps, run.length)
    mixture, loglik = run.mixtures[now], run.logliks[now]
    has_failed = run.has_failed and steps > now
    is_settled = (
        steps > 0
        and not run.has_failed
        and mixture.distance(run.mixtures[min(now + 1, run.length)]) < normal.SETTLED
    )
    order = mixture.means.argsort()
    quantities: dict[str, object] = {
        "weights": mixture.weights[order],
        "means": mixture.means[order],
        "sds": mixture.sds[order],
        "loglik": loglik,
        "bic": normal.bic(loglik, components, len(x)),
    }
    notices = []
    if has_failed:
        quantities = dict.fromkeys(quantities)
        text = (
            f"A component's SD becomes 0 in step {now + 1:,}, so the fit is undefined."
            if run.end == "collapsed"
            else f"A component's weight becomes 0 in step {now + 1:,}, so the fit is undefined."
        )
        notices.append(Notice(run.end, text))
    bics = None
    if settings.chart == "bic":
        logliks = list(_best_logliks(settings, sample).values())
        if is_settled and normal.is_proper(mixture, x):
            logliks[components - 1] = np.fmax(logliks[components - 1], loglik)
        bics = np.array([normal.bic(each, k + 1, len(x)) for k, each in enumerate(logliks)])
        quantities |= {"bics": bics, "best_components": int(np.nanargmin(bics)) + 1}
        if np.isnan(bics).any():
            text = (
                "BIC is undefined for a K at which every start left some component with fewer "
                f"than {normal.FEWEST_VALUES} values or with no width."
            )
            notices.append(Notice("no_bic", text))
    is_fresh = settings.e_step or steps > now
    return EmResult(
        run,
        now,
        has_failed,
        is_settled,
        now if is_fresh else now - 1 if now else None,
        _best_logliks(settings, sample)[components] if is_settled else math.nan,
        bics,
        quantities={**quantities, "n": len(x)},
        notices=notices,
    )


_THREE = {"population": "three", "components": 3}
_POOR = {"start_means": (45, 62), "start_sds": (6, 6)}
PRESETS = [
    Preset("two_groups", "Two hidden groups"),
    Preset("lower_bound", "The lower bound", {**_POOR, "chart": "bound", "steps": 1, "e_step": 1}),
    Preset(
        "overlapping", "Overlapping groups: EM is slow", {"population": "overlapping", "steps": 20}
    ),
    Preset("flippers", "Penguins' flippers", {"source": "example", "steps": 200}),
    Preset(
        "local_maximum",
        "A local maximum",
        {**_THREE, "start_means": (50, 84, 96), "start_sds": (10, 3, 3), "steps": 1000},
    ),
    Preset(
        "collapse",
        "A component collapses",
        {
            "source": "typed",
            "typed": {"x": [1, 2, 3, 3.5, 4, 4.5, 5, 6, 7, 11]},
            "start_means": (3, 8),
            "start_sds": (2, 2),
            "steps": HORIZON,
        },
    ),
    Preset("choose_by_bic", "How many components?", {**_THREE, "chart": "bic", "steps": HORIZON}),
]
VIEW = View(
    "em",
    "Mixtures and EM",
    "How can we fit groups that have no labels?",
    EmSettings,
    compute,
    PRESETS,
)
