"""Every slope's path, beside the slopes at the chosen penalty."""

from estimgui.model.sample import Sample
from estimgui.panels.shrinkage.common import charts
from estimgui.panels.shrinkage.common.settings import ManyPredictorSettings
from estimgui.panels.shrinkage.paths.findings import choose_findings
from estimgui.panels.shrinkage.paths.model import CoefficientPathResult
from estimgui.scene.scene import Grid, Scene, headline, row
from estimgui.text.numbers import show


def draw(settings: ManyPredictorSettings, sample: Sample, result: CoefficientPathResult) -> Scene:
    fit = result.fit
    columns = {"MAP": fit.slopes, "OLS": fit.ols}
    if fit.truth is not None:
        columns["Truth"] = fit.truth
    listed = [fit.in_own_units(slopes) for slopes in columns.values()]
    rows = [
        [name, *("–" if values is None else show(values[j]) for values in listed)]
        for j, name in enumerate(("Intercept", *fit.names))
    ]
    if fit.truth is not None:
        rows[0][-1] = "0"
    title = "In the data's own units" if settings.standardize else "Coefficients"
    table = Grid("table", title, ["", *columns], rows, answers=range(1, len(columns) + 1))
    headlines = [
        charts.penalty_headline(settings, result),
        headline(result, "nonzero", "Non-zero slopes", note=f"of {len(fit.names)}"),
        charts.distance_headline(result, fit),
        headline(result, "effective_slopes", "Degrees of freedom", note="effective"),
    ]
    return Scene(
        row(charts.paths_chart(settings, fit, "Drag λ"), table, weights=[1.7, 1]),
        headlines,
        choose_findings(settings, result),
        sliders=charts.hints(settings, fit),
        explains=["too_few_rows"] * (fit.slopes is not None),
    )
