"""The derivation line by line, above the score and Newton's tangents."""

from functools import lru_cache

import numpy as np

from estimgui.formulas.latex import latex
from estimgui.formulas.sums import summed_latex
from estimgui.formulas.tree import Name
from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.common.charts import or_data_alone, slider_hint
from estimgui.panels.likelihood.common.wording import MOMENT_NOTICES, digits_of
from estimgui.panels.likelihood.derivation.findings import findings_of
from estimgui.panels.likelihood.derivation.model import (
    MOST_STEPS,
    DerivationResult,
    DerivationSettings,
)
from estimgui.scene.equations import Equation, equations
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Rule, Segments
from estimgui.scene.scene import Play, Scene, SliderHint, headline, row
from estimgui.stats.families.typed.density import Density
from estimgui.text.numbers import show
from estimgui.text.precision import without_residue


@lru_cache(maxsize=8)
def _lines(density: Density, index: int, solution: str | None) -> list[Equation]:
    name, score = density.names[index], density.scores[index]
    symbol, support = latex(Name(name)), density.support
    where = support.latex(density.formula.vocabulary) if support.low or support.high else ""
    slope = rf"\frac{{\partial \ell}}{{\partial {symbol}}}"
    bend = rf"-\frac{{\partial^2 \ell}}{{\partial {symbol}^2}}"
    lines = [
        Equation(
            "Probability" if support.is_whole else "Density",
            f"f(x) = {density.formula.latex()}" + (where and rf",\quad {where}"),
        ),
        Equation("Log-likelihood", r"\ell =", summed_latex(density.log.tree)),
        Equation("Score", f"U = {slope} =", summed_latex(score.tree)),
        Equation(
            "Observed information",
            f"I = {bend} =",
            summed_latex(score.derivative(name).tree, negated=True),
        ),
    ]
    if solution:
        return [*lines, Equation("Solution", rf"\hat{{{symbol}}} =", solution)]
    return [*lines, Equation("Newton's step", rf"{symbol} \leftarrow {symbol} + U / I")]


def _score_chart(result: DerivationResult, hint: SliderHint) -> Chart:
    fit, index, path, scores = result.fit, result.score.index, result.path, result.path_scores

    def move(x: float, y: float) -> Changes:
        low, high = hint.span or result.span
        return {"guess": min(max(x, low), high)}

    # The score is often unbounded at the end of a range, so the frame suits the part near the MLE.
    low, high = fit.reach(index, 2)
    near = result.scores[(result.grid >= low) & (result.grid <= high)]
    height = 1.3 * float(np.abs(near[np.isfinite(near)]).max(initial=0)) or 1.0
    marks: list[Mark] = [
        Rule(y=0, role="muted", line="solid", weight="thin"),
        Curve(
            result.grid,
            result.scores.clip(-50 * height, 50 * height),
            role="data",
            label="Score",
            answer=True,
        ),
    ]
    if result.score.information:
        tangents = path[:-1], scores[:-1], path[1:], 0
        marks += [
            Segments(*tangents, role="guess", label="Tangents", fit=False, answer=True),
            Segments(path, 0, path, scores, role="muted", weight="thin", fit=False, answer=True),
            Points(path, scores, role="guess", size=8, fit=False, answer=True),
        ]
    marks += [
        Points(
            result.score.mle, 0, role="estimate", shape="diamond", size=11, label="MLE", answer=True
        ),
        Handle("Starting value", float(path[0]), 0, move, "x"),
    ]
    parameters = fit.family.parameters
    others = ", ".join(each.symbol for each in parameters if each is not parameters[index])
    return Chart(
        "score",
        f"The score, with {others} at the MLE" if others else "The score",
        Axis(parameter_name(parameters[index]), result.span),
        Axis("Score U", (-height, height)),
        marks,
        hint="Drag the start",
        click=move,
        slide=True,
    )


@or_data_alone
def draw(settings: DerivationSettings, sample: Sample, result: DerivationResult) -> Scene:
    fit, score, index = result.fit, result.score, settings.index
    hint = slider_hint(fit, index, result.span, float(result.path[0]))
    width = score.information**-0.5 if score.information else 0.0
    digits = digits_of(fit, index, score.mle) + 2

    def write(value: float | None) -> str:
        return show(value and without_residue(value, width), digits)

    headlines = [
        headline(result, f"mle[{index}]", "MLE", write=write, role="estimate"),
        headline(result, "newton", "Newton's value", write=write, role="guess"),
        headline(result, "score", "Score at that value"),
        headline(result, "information", "Observed information", note="at the MLE"),
        headline(result, f"standard_errors[{index}]", "Standard error"),
    ]
    lines = equations("derivation", "The derivation", _lines(score.density, index, score.solution))
    return Scene(
        row(lines, _score_chart(result, hint), weights=[10, 9]),
        headlines,
        findings_of(result),
        actions=[Play("steps", 0, MOST_STEPS, per_second=1.5)],
        sliders={"guess": [hint]},
        explains=("newton_stopped", *MOMENT_NOTICES) + ("no_curvature",) * (not score.information),
        main=["derivation", "score"],
    )
