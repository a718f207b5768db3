"""The two distribution functions, the Q-Q plot, the rivals and the standard errors."""

from dataclasses import replace

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.check.findings import findings_of
from estimgui.panels.likelihood.check.model import NO_LIMIT, CheckResult
from estimgui.panels.likelihood.check.settings import CheckSettings
from estimgui.scene.common.quantile_plot import plotting_positions, quantile_chart
from estimgui.scene.marks import Axis, Band, Bars, Chart, Curve, Mark, Points, Role, Segments, Text
from estimgui.scene.scene import Grid, Headline, Scene, headline, row, stack
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families import Family, Theta
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for, plus_minus
from estimgui.text.sentences import capitalized

_SHARES = np.concatenate(
    [[0, 1e-6, 1e-4, 1e-3], np.linspace(0.004, 0.996, 90), [0.999, 1 - 1e-6, 1]]
)
_MOST_STEPS = 200
_METHODS: dict[str, tuple[str, Role]] = {
    "model": ("Model", "estimate"),
    "sandwich": ("Sandwich", "rival1"),
    "bootstrap": ("Bootstrap", "rival2"),
    "real": ("Repeated", "truth"),
}


def _padded(values: Floats, span: Span) -> Floats:
    return np.concatenate([[min(span[0], values[0])], values, [max(span[1], values[-1])]])


def _steps(values: Floats, heights: Floats, span: Span) -> tuple[Floats, Floats]:
    return _padded(values.repeat(2), span), np.append(0, heights).repeat(2)


def _cdf_curve(family: Family, theta: Theta, span: Span, role: Role, label: str) -> Curve:
    if family.discrete:
        x, totals = np.unique(
            family.sample((np.arange(2000) + 0.5) / 2000, theta), return_counts=True
        )
        return Curve(*_steps(x, totals.cumsum() / 2000, span), role=role, label=label, fit=False)
    x = _padded(family.sample(_SHARES[1:-1], theta), span)
    return Curve(x, _SHARES, role=role, label=label, fit=False)


def _distribution_chart(settings: CheckSettings, sample: Sample, result: CheckResult) -> Chart:
    fit, gap = result.fit, result.gap
    values, counts = np.unique(fit.x, return_counts=True)
    shares = counts.cumsum() / len(fit.x)
    if len(values) > _MOST_STEPS:
        kept = np.unique(shares.searchsorted(np.linspace(0, 1, _MOST_STEPS)))
        values, shares = values[kept], shares[kept]
    span = values[0] - np.ptp(values), values[-1] + np.ptp(values)

    def move(index: int, x: float, y: float) -> Changes:
        x = round(x) if fit.family.discrete else x
        return sample.moved(index, x=x) if fit.family.allows(np.array([x], float))[0] else {}

    marks: list[Mark] = [
        Curve(*_steps(values, shares, span), role="data", label="Data", fit=False),
        replace(_cdf_curve(fit.family, fit.mle, span, "estimate", "Fit"), answer=True),
        Segments(
            gap.at,
            gap.empirical,
            gap.at,
            gap.fitted,
            role="error",
            weight="thick",
            label="Largest gap",
            answer=True,
        ),
        Points(
            fit.x, 0, size=6, move=move if sample.is_editable else None, observations=sample.rows
        ),
    ]
    if truth := settings.population:
        marks.insert(0, _cdf_curve(truth.family, truth.theta, span, "truth", "Truth"))
    axes = Axis(sample.name("x")), Axis("Share at or below", (-0.05, 1.05))
    return Chart("distribution", "Distribution functions", *axes, marks)


def _quantile_chart(sample: Sample, result: CheckResult) -> Chart:
    fit, (ranks, shares) = result.fit, result.band

    def quantile(u: Floats) -> Floats:
        return fit.family.sample(u, fit.mle)

    chart = quantile_chart(
        fit.x, sample.name("x"), quantile, expected="Fitted quantile", observations=sample.rows
    )
    across, (low, high) = quantile(plotting_positions(len(fit.x))[ranks]), map(quantile, shares)
    if fit.family.discrete:
        # Many ranks share a whole number, and the band there covers them all.
        across, firsts = np.unique(across, return_index=True)
        low, high = np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)
    band = Band(across, high, low, label="95% band", fit=False, answer=True)
    return replace(chart, marks=[band, *chart.marks])


def _error_chart(settings: CheckSettings, result: CheckResult) -> Chart:
    marks: list[Mark] = []
    heights = [0.0]
    for place, (method, errors) in enumerate(result.errors.items()):
        height = None if errors is None else errors.item(settings.index)
        heights.append(height or 0)
        role = _METHODS[method][1]
        marks += [
            Bars(place - 0.3, place + 0.3, height or 0, role=role, answer=True, readout="y"),
            Text(place, height or 0, show(height), answer=True),
        ]
    names = [_METHODS[method][0] for method in result.errors]
    symbol = settings.model.parameters[settings.index].symbol
    across = Axis("", (-0.6, len(names) - 0.4), categories=names)
    up = Axis("Standard error", include=(0, 1.2 * max(heights)))
    return Chart("standard_errors", f"Standard errors of the MLE of {symbol}", across, up, marks)


def _write_aic(value: float) -> str:
    return show(value, digits_for(value, 1))


def _rivals_table(result: CheckResult) -> Grid:
    lowest = result.rivals[0].aic
    rows = [
        [
            capitalized(each.family.label),
            str(len(each.family.parameters)),
            _write_aic(each.aic),
            show(each.aic - lowest),
        ]
        for each in result.rivals
    ]
    header = ["Family", "k", "AIC", "Difference"]
    highlight = result.rivals.index(result.own)
    return Grid("rivals", "Families by AIC", header, rows, highlight=highlight, answers=[2, 3])


def _error_headline(result: CheckResult, method: str, index: int) -> Headline:
    name, role = _METHODS[method]
    is_defined = result.errors[method] is not None
    noise = result.quantities.get(f"{method}_se_mc_error")
    note = plus_minus(noise[index]) if isinstance(noise, list) else ""
    quantity = f"{method}_se[{index}]" if is_defined else f"{method}_se"
    label = "SD in new samples" if method == "real" else f"{name} SE"
    return headline(result, quantity, label, note=note, role=role)


def draw(settings: CheckSettings, sample: Sample, result: CheckResult) -> Scene:
    index = settings.index
    symbol, error = settings.model.parameters[index].symbol, result.fit.standard_error(index)
    mle = headline(
        result,
        f"mle[{index}]",
        f"MLE of {symbol}",
        write=lambda value: show(value, digits_for(value, error or 0)),
        role="estimate",
    )
    errors = {method: _error_headline(result, method, index) for method in result.errors}
    if settings.population:
        headlines = [mle, *(errors[each] for each in ("model", "real", "sandwich", "bootstrap"))]
    else:
        headlines = [
            headline(result, "ks_distance", "Largest gap", role="error"),
            headline(result, "aic", "AIC", write=_write_aic),
            mle,
            errors["model"],
            errors["bootstrap"],
        ]
    return Scene(
        row(
            stack(_distribution_chart(settings, sample, result), _rivals_table(result)),
            stack(_quantile_chart(sample, result), _error_chart(settings, result)),
        ),
        headlines,
        findings_of(settings, result),
        main=["distribution", "standard_errors" if settings.population else "qq"],
        explains=[NO_LIMIT.id],
    )
