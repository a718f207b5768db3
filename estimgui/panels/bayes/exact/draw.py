"""Coverage against the true chance, for each interval."""

from estimgui.model.sample import Sample
from estimgui.panels.bayes.exact.model import METHODS, ExactResult, ExactSettings
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Role, Rule
from estimgui.scene.scene import Headline, Scene
from estimgui.text.numbers import percent, show
from estimgui.text.precision import level_name

_ROLES: dict[str, Role] = {"credible": "estimate", "wilson": "rival3", "wald": "rival2"}


def draw(settings: ExactSettings, sample: Sample, result: ExactResult) -> Scene:
    level = level_name(settings.level)
    marks: list[Mark] = [Rule(y=100 * settings.level, role="theory", label="Stated level")]
    for key, (chances, coverage) in reversed(result.curves.items()):
        marks.append(
            Curve(
                chances,
                100 * coverage,
                role=_ROLES[key],
                label=METHODS[key],
                line="solid",
                weight="normal" if settings.n <= 15 else "thin",
                answer=True,
            )
        )
    marks.append(Handle("True p", settings.p, None, lambda x, y: {"p": x}))
    marks += [
        Points(settings.p, 100 * result.at_p[key], role=_ROLES[key], size=10, answer=True)
        for key in result.curves
    ]
    lowest = min(100 * settings.level - 45, *(100 * result.at_p[key] - 2 for key in result.curves))
    chart = Chart(
        "coverage",
        f"Exact coverage, n = {settings.n:,}",
        Axis("True chance p", (0, 1)),
        Axis("Intervals that catch p (%)", (50 if lowest >= 50 else 0, 104.5)),
        marks,
        hint="Drag the true p",
    )
    headlines = [
        Headline(name, percent(result.at_p[key], 1), f"at p = {show(settings.p)}", _ROLES[key])
        for key, name in METHODS.items()
    ]
    worst = min(settings.methods, key=result.at_p.__getitem__)
    if result.at_p[worst] < settings.level - 0.02:
        verdict = (
            f"Here the {level} {METHODS[worst].replace('Cr', 'cr')} interval catches p only "
            f"{percent(result.at_p[worst], 1)} of the time."
        )
    else:
        verdict = f"Here every interval drawn comes near {level} or beats it."
    return Scene(
        chart,
        headlines,
        f"{verdict} The teeth are real, not noise: with {settings.n + 1:,} possible outcomes, "
        "coverage jumps whenever p crosses the end of an outcome's interval.",
    )
