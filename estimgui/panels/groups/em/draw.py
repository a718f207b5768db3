"""The mixture, its log-likelihood at each step, the lower bound, and BIC."""

from functools import partial

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.groups.em.findings import findings
from estimgui.panels.groups.em.mixture_chart import NAMES, mixture_chart
from estimgui.panels.groups.em.model import EmResult
from estimgui.panels.groups.em.settings import HORIZON, MOST_COMPONENTS, MOST_STEPS, EmSettings
from estimgui.scene.marks import Axis, Chart, Curve, Mark, Points, Text
from estimgui.scene.scene import Action, Grid, Play, Scene, headline, row, stack
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import show

_SHARES = np.linspace(-0.5, 2.5, 25)
_BEFORE, _AFTER = 4, 12
"""Where `_SHARES` is 0 and 1."""
_MOST_CELLS = 20_000


def draw(settings: EmSettings, sample: Sample, result: EmResult) -> Scene:
    second = _bound(sample["x"], result) if result.bics is None else _bics(result.bics)
    left = stack(mixture_chart(settings, sample, result), _components(result), weights=(5, 2))
    headlines = [
        headline(result, "loglik", "Log-likelihood", write=partial(show, digits=5)),
        headline(result, "bic", "BIC", write=partial(show, digits=5), note="lower is better"),
        headline(result, "n", "Sample size"),
    ]
    if result.bics is not None:
        headlines.insert(2, headline(result, "best_components", "K with the lowest BIC"))
    can_step = not result.has_failed and settings.steps < MOST_STEPS
    return Scene(
        row(left, stack(second, _loglik_chart(result)), weights=(3, 2)),
        headlines,
        findings(result),
        main=["mixture", *[second.id] * (settings.chart != "none")],
        actions=[
            Action("Start again", lambda s: {"steps": 0, "e_step": False}, settings.steps > 0),
            Action("Step back", _back, settings.steps > 0 or settings.e_step),
            Action("E step", lambda s: {"e_step": True}, can_step and not settings.e_step),
            Action("M step", lambda s: {"steps": s.steps + 1}, can_step and settings.e_step),
            Play("steps", 0, HORIZON),
        ],
        explains=["collapsed", "emptied"],
    )


def _back(settings: EmSettings) -> Changes:
    if settings.e_step or not settings.steps:
        return {"e_step": False}
    return {"steps": settings.steps - 1, "e_step": True}


def _components(result: EmResult) -> Grid:
    mixture = result.mixture
    rows = [
        [NAMES[k], show(mixture.weights[k]), show(mixture.means[k], 4), show(mixture.sds[k])]
        for k in mixture.means.argsort()
    ]
    header = ["Component", "Weight", "Mean", "SD"]
    return Grid("components", "The components", header, rows, answers=(1, 2, 3))


def _loglik_chart(result: EmResult) -> Chart:
    logliks, now = np.array(result.run.logliks), result.now
    steps = np.unique(np.linspace(0, result.run.length, 150).astype(np.intp))
    marks = [
        Curve(steps, logliks[steps], role="data", answer=True),
        Points(now, logliks[now], role="estimate", size=10),
    ]
    return Chart("climb", "Each step", Axis("Step", whole=True), Axis("Log-likelihood"), marks)


def _bound(x: Floats, result: EmResult) -> Chart:
    """Both curves along the line through the parameters before and after one M step."""
    run, step = result.run, result.last_e_step or 0
    across = Axis("Parameters, along the M step", (-0.5, 2.5), categories=["old", "new"])
    marks: list[Mark] = []
    up = Axis("Log-likelihood")
    if step < run.length and run.logliks[step + 1] - run.logliks[step] > 1e-6:
        old = run.mixtures[step]
        shares = old.e_step(x)[0]
        pieces = np.array_split(
            _SHARES, min(len(_SHARES), 1 + len(x) * len(_SHARES) // _MOST_CELLS)
        )
        with np.errstate(all="ignore"):
            lines = [old.towards(run.mixtures[step + 1], piece) for piece in pieces]
            loglik = np.concatenate([line.e_step(x)[1] for line in lines])
            bound = np.concatenate([line.lower_bound(x, shares) for line in lines])
        gain = loglik[_AFTER] - loglik[_BEFORE]
        high = min(np.nanmax(loglik), loglik[_AFTER] + 2 * gain)
        up = Axis(up.label, include=(loglik[_BEFORE] - 0.6 * gain, high + 0.15 * gain))
        at = _AFTER if result.now > step else _BEFORE
        marks += [
            Curve(_SHARES, loglik, role="data", label="Log-likelihood", fit=False),
            Curve(_SHARES, bound, role="prior", label="Lower bound", answer=True, fit=False),
            Points(_SHARES[at], [bound[at], loglik[at]], role="estimate", size=10, readout="y"),
        ]
    else:
        up = Axis("", (0, 1), categories=[])
        marks.append(Text(1, 0.5, "No further step to show", "centre"))
    return Chart("bound", "The lower bound", across, up, marks)


def _bics(bics: Floats) -> Chart:
    counts, best = np.arange(1, MOST_COMPONENTS + 1), int(np.nanargmin(bics))
    marks = [
        Curve(counts, bics, role="data", weight="thin"),
        Points(counts, bics),
        Points(best + 1, bics[best], role="estimate", size=13, label="Lowest", answer=True),
    ]
    return Chart(
        "bic",
        "The best fit for each K",
        Axis("Components K", (0.5, MOST_COMPONENTS + 0.5), whole=True),
        Axis("BIC"),
        marks,
        click=lambda x, y: {"components": x},
    )
