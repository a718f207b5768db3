"""Draws ridge's cloud inside least squares', and the error that each penalty brings."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.ols.common.charts import slope_plane
from estimgui.panels.ols.ridge.model import RidgeResult, RidgeSettings, TradeOff
from estimgui.scene.marks import SERIES, Axis, Chart, Curve, Handle, Mark, Points, Rule, Segments
from estimgui.scene.scene import Action, Headline, Scene, SliderHint, row, stack
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import percent, show

_GOLDEN = 0.6180339887  # its multiples spread the dots evenly across a strip


def draw(settings: RidgeSettings, sample: Sample, result: RidgeResult) -> Scene:
    trade_off = result.trade_off
    if trade_off is None:
        return _without_truth(settings, sample, result)
    best = trade_off.best_penalty
    headlines = [
        Headline(
            "Least squares MSE",
            show(trade_off.ols_mse),
            "all of it variance" if trade_off.ols_mse else "",
            "data",
        ),
        Headline("Ridge MSE", show(trade_off.mse), "bias² + variance", "error"),
        Headline("Ridge bias²", show(trade_off.bias_squared), "exact", "bias"),
        Headline("Ridge variance", show(trade_off.variance), "exact", "variance"),
    ]
    return Scene(
        stack(
            _strips(settings, sample, trade_off),
            _errors(settings, trade_off, _penalties(settings, result)),
            weights=(4, 5),
        ),
        headlines,
        _sentence(settings, trade_off),
        actions=[Action("Go to the best λ", lambda _: {"penalty": best}, best is not None)],
        sliders={
            "penalty": [SliderHint(result.penalty_span, landmark=(best, "best") if best else None)]
        },
        explains=["dependent_columns"],
    )


def _per(settings: RidgeSettings) -> str:
    return ", per SD" if settings.is_standardised else ""


def _strips(settings: RidgeSettings, sample: Sample, trade_off: TradeOff) -> Chart:
    """The first slope alone: in the plane, both clouds would lie on one needle."""
    sampling = trade_off.sampling
    jitter = 0.56 * (np.arange(settings.repeats) * _GOLDEN % 1 - 0.5)
    marks: list[Mark] = []
    if trade_off.ols_cloud is not None:
        marks.append(Points(trade_off.ols_cloud[:, 0], 1 + jitter, size=4, opacity=0.7))
    if trade_off.ridge_cloud is not None:
        slopes = trade_off.ridge_cloud[:, 0]
        mean = sampling.mean(np.array([settings.penalty]))[0, 0]
        marks += [
            Points(slopes, jitter, role="estimate", size=4, opacity=0.7, answer=True),
            Segments(
                mean,
                -0.42,
                mean,
                0.42,
                role="bias",
                line="solid",
                label="Ridge’s average",
                answer=True,
            ),
        ]
    marks.append(Rule(x=sampling.truth[0], role="truth", label="Truth"))
    return Chart(
        "slope_distribution",
        f"One slope in {settings.repeats:,} repeated samples",
        Axis(f"Slope of {sample.name('x1')}{_per(settings)}", include=(0,)),
        Axis("", (-0.5, 1.5), categories=("Ridge", "Least squares")),
        marks,
    )


def _penalties(settings: RidgeSettings, result: RidgeResult) -> Floats:
    low, high = result.penalty_span
    reached = max(settings.penalty or low, 1e-30)
    return np.geomspace(min(low, reached), max(high, reached), 55)


def _against_penalty(
    title: str, up: Axis, settings: RidgeSettings, penalties: Floats, marks: list[Mark]
) -> Chart:
    low, high = penalties[[0, -1]]
    place = max(settings.penalty, low)
    handle = Handle("Ridge penalty λ", place, None, lambda x, _: {"penalty": x})
    across = Axis("Ridge penalty λ", (low, high), log=True)
    return Chart("errors", title, across, up, [*marks, handle], hint="Drag λ")


def _errors(settings: RidgeSettings, trade_off: TradeOff, penalties: Floats) -> Chart:
    bias = trade_off.sampling.bias_squared(penalties)
    variance = trade_off.sampling.variance(penalties)
    total = bias + variance
    marks: list[Mark] = [
        Curve(penalties, total, role="error", label="MSE", weight="thick", answer=True),
        Curve(penalties, bias, role="bias", label="Bias²", fit=False, answer=True),
        Curve(penalties, variance, role="variance", label="Variance", fit=False, answer=True),
    ]
    if trade_off.ols_mse is not None:
        marks.append(Rule(y=trade_off.ols_mse, role="data", label="Least squares", line="dash"))
    up = Axis("Error, both slopes", include=(total.min() / 8, total.max() * 2), log=True)
    return _against_penalty("The trade-off", up, settings, penalties, marks)


def _sentence(settings: RidgeSettings, trade_off: TradeOff) -> str:
    ridge, ols = trade_off.mse, trade_off.ols_mse
    if ridge is None:
        return (
            "With no penalty, ridge is least squares, and exact copies leave it without an answer."
        )
    if ols is None:
        return (
            "Least squares has no single answer for exact copies. Ridge picks one by sharing the "
            "effect between them, whether or not the truth does."
        )
    if not settings.penalty:
        return "With no penalty, ridge is least squares: right on average, but not steady."
    if abs(ridge / ols - 1) < 0.005:
        return "At this λ, ridge and least squares have almost the same error."
    if ridge < ols:
        saved = "over 99%" if ridge < ols / 100 else percent(1 - ridge / ols)
        is_slight = (trade_off.bias_squared or 0) < ridge / 20
        bias = "has hardly any bias here, and" if is_slight else "is off the truth on average, but"
        return (
            f"Ridge {bias} it varies less, so the mean squared error of its slopes is "
            f"{saved} lower."
        )
    return (
        "The bias now costs more than the lower variance saves: ridge’s mean squared error is "
        f"{show(ridge / ols)} times that of least squares."
    )


def _without_truth(settings: RidgeSettings, sample: Sample, result: RidgeResult) -> Scene:
    penalties, names = _penalties(settings, result), result.pair.fit.design.names
    path = result.pair.problem.ridge(penalties)
    marks: list[Mark] = [Curve(*path.T, role="muted", label="As λ grows", answer=True)]
    if result.ols is not None:
        marks.append(Points(result.ols[0], result.ols[1], label="Least squares", size=10))
    if result.ridge is not None:
        marks.append(
            Points(
                result.ridge[0],
                result.ridge[1],
                role="estimate",
                label="Ridge",
                size=10,
                answer=True,
            )
        )
    traces: list[Mark] = [
        Curve(penalties, slopes, role=role, label=name, answer=True)
        for slopes, role, name in zip(path.T, SERIES[1:], names, strict=False)
    ]
    up = Axis(f"Slope{_per(settings)}", include=(0,))
    layout = row(
        slope_plane("The slopes in this table", settings, sample, marks, _per(settings)),
        _against_penalty("Each slope as λ grows", up, settings, penalties, traces),
    )
    headlines = [
        Headline(
            f"{name}, per SD" if settings.is_standardised else f"Slope of {name}",
            show(None if result.ridge is None else result.ridge[index]),
            f"at λ = 0: {show(None if result.ols is None else result.ols[index])}",
            SERIES[index + 1],
        )
        for index, name in enumerate(names)
    ]
    vif = result.pair.fit.vif
    headlines.append(Headline("VIF", show(None if vif is None else vif[0])))
    sentence = "Ridge shrinks first what the data fix least well, and in the end both slopes to 0."
    return Scene(
        layout, headlines, sentence, sliders={"penalty": [SliderHint(result.penalty_span)]}
    )
