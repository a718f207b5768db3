"""The noise around the fitted curve, and one point's likelihood turned into its loss."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.losses.common.charts import across, data_points
from estimgui.panels.losses.noise.findings import findings
from estimgui.panels.losses.noise.model import NoiseResult, NoiseSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.common.cell_edits import dropped
from estimgui.scene.marks import Area, Axis, Bars, Chart, Curve, Mark, Points, Rule, Segments
from estimgui.scene.scene import Action, Headline, Scene, SliderHint, headline, row, stack
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.regression.noise_models import NoiseFit, NoiseModel
from estimgui.text.numbers import show
from estimgui.text.sentences import capitalized

_DENSITY_POSITIONS = np.array([0.06, 0.31, 0.56, 0.81])
_WIDTH = 0.16
_MOST_BARS = 40
_SWEEP = np.linspace(-1, 1, 81)


def _around(y: float, eta: float | None, spread: float | None) -> Floats:
    reach = max(3.5 * (spread or 0), 0 if eta is None else 1.25 * abs(eta - y)) or abs(y) or 1.0
    return y + reach * _SWEEP


def _chances(y: float, eta: float | None, spread: float | None) -> Floats:
    usual = logit(0.5 + 0.495 * _SWEEP)
    return np.sort(np.append(usual, [] if eta is None else [eta]))


def _rates(y: float, eta: float | None, spread: float | None) -> Floats:
    rate = y if eta is None else float(np.exp(min(eta, 300)))
    reach = max(3.5 * y**0.5, 1.25 * abs(rate - y), 4)
    return np.log(np.linspace(max(y - reach, (y + reach) / 60), y + reach, len(_SWEEP)))


@dataclass(frozen=True)
class NoiseDisplay:
    """The words for one noise model, and which predictions are worth plotting."""

    prediction: str
    coefficient_note: str
    spread_name: str
    sweep: Callable[[float, float | None, float | None], Floats]
    snap: Callable[[float], float]
    """From where a point was dropped to the nearest possible outcome."""


_DISPLAYS = {
    "normal": NoiseDisplay(
        "Prediction",
        "",
        "Noise SD σ",
        _around,
        float,
    ),
    "laplace": NoiseDisplay(
        "Prediction",
        "",
        "Noise scale b",
        _around,
        float,
    ),
    "bernoulli": NoiseDisplay(
        "Predicted probability of 1",
        "in log odds",
        "",
        _chances,
        lambda y: float(y > 0.5),
    ),
    "poisson": NoiseDisplay(
        "Predicted mean count",
        "in log of mean count",
        "",
        _rates,
        lambda y: float(max(0, round(y))),
    ),
}


def draw(settings: NoiseSettings, sample: Sample, result: NoiseResult) -> Scene:
    display, fit = _DISPLAYS[settings.noise], result.fit
    index = _inspected(settings, sample, fit)
    main = _fit_chart(settings, sample, result, index)
    found = findings(settings.model, sample, result)
    if not result.suits:
        return Scene(
            main,
            [],
            found,
            actions=[Action("Simulate suitable data", lambda s: {"source": "simulated"})],
        )
    x, y = float(sample["x"][index]), float(sample["y"][index])
    eta = None if fit.line is None else fit.line.intercept + fit.line.slope * x
    return Scene(
        row(
            main,
            stack(
                *_point_charts(settings.model, display, y, eta, fit.spread, sample.rows[[index]])
            ),
            weights=(8, 5),
        ),
        _headlines(settings.model, display, result),
        found,
        explains=["tied_lines"] if fit.line else [fit.notices[0].id],
        sliders={"point": [SliderHint((1, max(2, len(sample))), index + 1)]},
        main=["fit", "loss"],
        main_numbers=["slope", "mean_loss", "max_loglik"],
    )


def _inspected(settings: NoiseSettings, sample: Sample, fit: NoiseFit) -> int:
    if settings.point is not None:
        return min(int(settings.point), len(sample)) - 1
    if fit.line is None:
        return 0
    return int(settings.model.loss(sample["y"], fit.line.at(sample["x"])).argmax())


def _fit_chart(settings: NoiseSettings, sample: Sample, result: NoiseResult, index: int) -> Chart:
    model, fit, x, y = settings.model, result.fit, sample["x"], sample["y"]
    snap = _DISPLAYS[settings.noise].snap if result.suits else float
    grid = across(sample, 81 if model.family.discrete else 2)
    marks = as_answer(_densities(model, fit, x))
    if result.least_squares and settings.compare and settings.noise != "normal":
        heights = result.least_squares.at(grid[[0, -1]])
        marks.append(Curve(grid[[0, -1]], heights, role="rival3", label="Least squares", fit=False))
    if fit.line:
        curve = model.centre(fit.line.at(grid))
        here = model.centre(fit.line.at(x[index : index + 1]))
        marks += [
            Curve(grid, curve, weight="thick", label="Fit", answer=True, fit=False),
            Segments(x[index], y[index], x[index], here, role="guess", answer=True, fit=False),
        ]

    def move(moved: int, to_x: float, to_y: float) -> Changes:
        return {**dropped(sample, moved, x=to_x, y=snap(to_y)), "point": moved + 1}

    def inspect(at_x: float, at_y: float) -> Changes:
        gaps = np.hypot((x - at_x) / (np.ptp(x) or 1), (y - at_y) / (np.ptp(y) or 1))
        return {"point": int(gaps.argmin()) + 1}

    marks += [
        data_points(sample, move),
        Points(
            x[index],
            y[index],
            role="guess",
            shape="diamond",
            size=13,
            label="Inspected",
            observations=sample.rows[[index]],
        ),
    ]
    is_binary = result.suits and not model.family.allows(np.array([2.0]))[0]
    return Chart(
        "fit",
        "The fit and its noise",
        Axis(sample.name("x")),
        Axis(sample.name("y"), (-0.15, 1.15) if is_binary else None),
        marks,
        hint="Drag a point" if sample.is_editable else "Click near a point",
        click=inspect,
    )


def _densities(model: NoiseModel, fit: NoiseFit, x: Floats) -> list[Mark]:
    """y's distribution at a few places, lying on its side. All share one scale."""
    if fit.line is None or fit.max_loglik is None:
        return []
    stations = x.min() + _DENSITY_POSITIONS * np.ptp(x)
    shapes = []
    for eta in fit.line.at(stations):
        theta = [float(part) for part in model.theta(eta, fit.spread)]
        low, high = model.family.quantile(np.array([0.002, 0.998]), theta)
        is_bars = model.family.discrete and high - low <= _MOST_BARS
        values = np.arange(low, high + 1) if is_bars else np.linspace(low, high, 41)
        shapes.append((values, np.exp(model.family.log_density(values, theta)), is_bars))
    scale = _WIDTH * np.ptp(x) / max(heights.max() for _, heights, _ in shapes)
    half = min(0.4, 0.05 * max(1, *(values[-1] for values, _, _ in shapes)))
    marks: list[Mark] = []
    for station, (values, heights, is_bars) in zip(stations, shapes, strict=True):
        label, tips = "" if marks else "Noise", station + scale * heights
        if is_bars:
            marks.append(
                Bars(
                    station,
                    tips,
                    values + half,
                    values - half,
                    label=label,
                    opacity=0.3,
                    readout="",
                )
            )
        else:
            outline = [station, *tips, station], [values[0], *values, values[-1]]
            marks.append(Area(*outline, label=label, opacity=0.2, weight="thin"))
    lows, highs = np.array([values[[0, -1]] for values, _, _ in shapes]).T
    if model.family.discrete:
        # The stem reaches the curve even when one outcome is all but certain.
        centres = model.centre(fit.line.at(stations))
        lows, highs = np.minimum(lows, centres), np.maximum(highs, centres)
    return [*marks, Segments(stations, lows, stations, highs, weight="thin", readout="")]


def _point_charts(
    model: NoiseModel,
    display: NoiseDisplay,
    y: float,
    eta: float | None,
    spread: float | None,
    row: Ints,
) -> list[Chart]:
    """Against the same predictions, so the peak of one stands over the minimum of the other."""
    observed = np.array([y])
    etas = display.sweep(y, eta, spread)
    ends = model.centre(etas[[0, -1]])
    x_axis = Axis(
        display.prediction, include=[y, *(ends.round() if model.family.discrete else ends)]
    )

    def chart(
        title: str, name: str, height: Callable[[Floats], Floats] | None, is_loss: bool = False
    ) -> Chart:
        marks: list[Mark] = [Rule(x=y, role="muted", weight="thin", label="Observed" * is_loss)]
        if height:
            marks.append(Curve(model.centre(etas), height(etas), role="data", answer=is_loss))
        if height and eta is not None:
            now = np.array([eta])
            marks.append(
                Points(
                    model.centre(now),
                    height(now),
                    role="guess",
                    size=10,
                    label="Fitted" * is_loss,
                    answer=True,
                    observations=row,
                )
            )
        return Chart(
            "loss" if is_loss else "likelihood", title, x_axis, Axis(name, include=[0]), marks
        )

    def likelihood(at: Floats) -> Floats:
        return np.exp(model.family.log_density(observed, model.theta(at, spread)))

    return [
        chart(
            f"How likely is y = {show(y)}?",
            "Probability" if model.family.discrete else "Density",
            likelihood if spread or model.family.discrete else None,
        ),
        chart(
            "The loss of this point",
            capitalized(model.loss_name),
            lambda at: model.loss(observed, at),
            is_loss=True,
        ),
    ]


def _headlines(model: NoiseModel, display: NoiseDisplay, result: NoiseResult) -> list[Headline]:
    fit = result.fit
    is_tied = any(notice.id == "tied_lines" for notice in fit.notices)
    note = "one of many best fits" if is_tied else display.coefficient_note
    has_likelihood = fit.max_loglik is not None
    headlines = [
        headline(result, "coefficients[0]", "Intercept", note=note, role="estimate"),
        headline(result, "slope", "Slope", note=note, role="estimate"),
        headline(
            result, "mean_loss", f"Mean {model.loss_name}", note="the minimum" * bool(fit.line)
        ),
        headline(result, "max_loglik", "Log-likelihood", note="the maximum" * has_likelihood),
    ]
    if model.spread:
        headlines.append(
            headline(result, "spread", display.spread_name, note="the MLE" * has_likelihood)
        )
    return headlines
