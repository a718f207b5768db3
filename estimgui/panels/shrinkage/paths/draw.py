"""Every slope's path, beside the slopes at the chosen penalty."""

from estimgui.model.sample import Sample
from estimgui.panels.shrinkage.common import charts
from estimgui.panels.shrinkage.paths.model import PathResult, PathSettings
from estimgui.scene.scene import Grid, Headline, Scene, row
from estimgui.text.numbers import count, show


def draw(settings: PathSettings, sample: Sample, result: PathResult) -> Scene:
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
    kept = show(None) if fit.slopes is None else f"{fit.kept} of {len(fit.names)}"
    headlines = [
        charts.penalty_headline(settings, fit),
        Headline("Slopes not zero", kept),
        Headline("Effective slopes", show(result.freedom), "degrees of freedom"),
        *charts.distance_headlines(fit),
    ]
    return Scene(
        row(charts.paths_chart(settings, fit, "Drag λ"), table, weights=[1.7, 1]),
        headlines,
        _sentence(settings, result),
        sliders=charts.hints(settings, fit),
        explains=["too_few_rows"] * (fit.slopes is not None),
    )


def _sentence(settings: PathSettings, result: PathResult) -> str:
    fit, prior = result.fit, settings.slope_prior
    slopes = count(len(fit.names), "slope")
    if fit.slopes is None:
        return "Least squares has no single answer here. Choose a prior that shrinks."
    if not prior.shrinks:
        return "A flat prior shrinks nothing: the MAP is least squares. Try another prior."
    if prior.selects:
        found = f"The lasso sets {len(fit.names) - fit.kept} of {slopes} to exactly 0."
    else:
        found = f"Ridge shrinks without dropping: {slopes} act like {show(result.freedom)}."
    shrunk, plain = fit.distance(fit.slopes), fit.distance(fit.ols)
    if fit.ols is None:
        return f"{found} Least squares has no single answer here; the prior makes a fit possible."
    if shrunk is None or plain is None:
        return f"{found} The true slopes are unknown, so this cannot say which λ is best."
    verdict = "closer to" if shrunk < plain else "farther from"
    return f"{found} In this sample the MAP is {verdict} the truth than OLS."
