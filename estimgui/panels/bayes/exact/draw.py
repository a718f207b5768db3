"""Coverage against the true chance, for each interval."""

from estimgui.model.sample import Sample
from estimgui.panels.bayes.exact.findings import findings_of
from estimgui.panels.bayes.exact.model import METHODS, ExactResult, ExactSettings
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Role, Rule
from estimgui.scene.scene import Scene, headline
from estimgui.text.numbers import percent, show

_ROLES: dict[str, Role] = {"credible": "estimate", "wilson": "rival3", "wald": "rival2"}


def draw(settings: ExactSettings, sample: Sample, result: ExactResult) -> Scene:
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
        Axis("True probability p", (0, 1)),
        Axis("Coverage (%)", (50 if lowest >= 50 else 0, 104.5)),
        marks,
        hint="Drag the true p",
    )
    headlines = [
        headline(
            result,
            f"{key}_coverage",
            f"{name} coverage",
            write=lambda share: percent(share, 1),
            note=f"at p = {show(settings.p)}",
            role=_ROLES[key],
        )
        for key, name in METHODS.items()
    ]
    return Scene(chart, headlines, findings_of(settings, result))
