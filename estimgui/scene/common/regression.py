"""What a regression on numbers and factors shows: the data by group, the fit and a prediction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from estimgui.model.common.design import ModelDesign
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.model.sources import DataSettings
from estimgui.scene.common.cell_edits import dropped, snapped
from estimgui.scene.finding import Finding
from estimgui.scene.marks import (
    SERIES,
    Axis,
    Band,
    Chart,
    Curve,
    Handle,
    Mark,
    Points,
    Role,
    Segments,
    Shape,
)
from estimgui.scene.scene import Action, SliderHint
from estimgui.stats.arrays import Floats, Ints
from estimgui.text.numbers import show

Predict = Callable[[Floats], tuple[Floats, Floats | None]]
"""From rows of predictor values to the means, and their confidence limits as (low, high)."""
_SHAPES: tuple[Shape, ...] = ("circle", "triangle", "square", "diamond", "cross")
_MOST_COLOURED = 10
_MOST_DRAGGED = 100


class OthersHeldFixed(Finding):
    text = "This comparison holds the other predictors fixed."


@dataclass(frozen=True)
class RegressionPicture:
    settings: DataSettings
    sample: Sample
    design: ModelDesign
    point: Floats
    """The predictors' values to predict at."""

    @property
    def is_predicting(self) -> bool:
        return bool(self.settings.values()["at"])

    @property
    def shows_every_predictor(self) -> bool:
        return len(self.design.numbers) <= 1 and len(self.design.factors) <= 1

    def _groups(self) -> tuple[Sequence[str], Floats] | None:
        """The names of the groups to colour, and each row's place among them."""
        if self.sample.names("colour_by"):
            column = self.sample.table.column(self.sample.name("colour_by"))
            names, codes = column.levels, column.level_codes[self.sample.rows]
        elif self.design.factors:
            place = self.design.factors[0]
            names, codes = self.design.terms.predictors[place].levels, self.design.values[:, place]
        else:
            return None
        return (names, codes) if len(names) <= _MOST_COLOURED else None

    def points(
        self,
        x: Floats,
        y: Floats,
        role: Role = "data",
        move: Callable[[int, float, float], Changes] | None = None,
        remove: Callable[[int], Changes] | None = None,
        **options: Any,
    ) -> list[Mark]:
        """One point for each row. Groups are named in the legend where the role is data."""
        options["size"] = 8 if len(x) <= 50 else 5 if len(x) <= 500 else 4

        def some(rows: Ints, **look: Any) -> Points:
            return Points(
                x[rows],
                y[rows],
                move=(lambda at, to_x, to_y: move(rows[at], to_x, to_y)) if move else None,
                remove=(lambda at: remove(rows[at])) if remove else None,
                observations=self.sample.rows[rows],
                **look,
                **options,
            )

        if (groups := self._groups()) is None:
            return [some(np.arange(len(x)), role=role)]
        names, codes = groups
        marks: list[Mark] = [
            some(
                rows,
                role=SERIES[at % len(SERIES)],
                shape=_SHAPES[at % len(_SHAPES)],
                hollow=at >= len(SERIES),
                label=name if role == "data" else "",
            )
            for at, name in enumerate(names)
            if len(rows := np.flatnonzero(codes == at))
        ]
        gaps = np.flatnonzero(np.isnan(codes))
        return [*marks, some(gaps, role="muted")] if len(gaps) else marks

    def fit_chart(
        self,
        fitted: Floats | None,
        predict: Predict | None,
        *,
        prediction_interval: Floats | None = None,
        allowed: Callable[[float], float] = float,
        curve_points: int = 22,
        fits_curve: bool = True,
    ) -> Chart:
        """`allowed` gives the outcome that is nearest to where a point was dragged."""
        hint, reach = "", list[float]()
        if not self.shows_every_predictor and fitted is not None:
            across, marks = self._against_predictions(fitted)
            where = float(predict(self.point[None])[0][0]) if predict else 0.0
        elif self.design.numbers:
            place = self.design.numbers[0]
            across, where = Axis(self.design.terms.predictors[place].name), self.point[place]
            move, remove = self._edits(place, allowed)
            hint = "Drag a point" if move else ""
            x = self.design.values[:, place]
            marks = self.points(x, self.sample["y"], move=move, remove=remove)
            if predict:
                bands, curves = self._curves(place, predict, curve_points, fits_curve)
                marks = [*bands, *marks, *curves]
                reach = self._reach(bands) if bands and fits_curve else []
                if self.is_predicting:
                    marks.append(self._handle(place))
            elif fitted is not None:
                # Between the rows the data do not fix the curve, so only its values there show.
                rows = self.sample.rows
                look: dict[str, Any] = {"role": "estimate", "shape": "diamond", "answer": True}
                marks.append(Points(x, fitted, label="Fit", observations=rows, **look))
        else:
            across, marks = self._group_means(predict)
            where = self.point[self.design.factors[0]]
        if predict and self.is_predicting:
            marks += self._prediction(where, predict, prediction_interval)
        up = Axis(self.sample.name("y"), include=reach)
        return Chart("fit", "The fit", across, up, marks, hint=hint)

    def _reach(self, bands: Sequence[Band]) -> list[float]:
        """The ends of the bands, but not so far away that the data would be squeezed flat."""
        low, high = float(self.sample["y"].min()), float(self.sample["y"].max())
        edges = np.concatenate([np.ravel(edge) for band in bands for edge in (band.low, band.high)])
        ends = np.fmin.reduce(edges, initial=low), np.fmax.reduce(edges, initial=high)
        return [max(ends[0], low - (high - low)), min(ends[1], high + (high - low))]

    def _against_predictions(self, fitted: Floats) -> tuple[Axis, list[Mark]]:
        ends = [fitted.min(), fitted.max()]
        role: Role = "theory" if self._groups() else "estimate"
        diagonal = Curve(ends, ends, role=role, label="Observed = predicted")
        return Axis("Predicted"), [diagonal, *self.points(fitted, self.sample["y"])]

    def _curves(
        self, place: int, predict: Predict, size: int, fit: bool
    ) -> tuple[list[Band], list[Mark]]:
        design, bands, curves = self.design, list[Band](), list[Mark]()
        factor = design.factors[0] if design.factors else None
        levels = ("",) if factor is None else design.terms.predictors[factor].levels
        is_coloured = not self.sample.names("colour_by") and len(levels) <= _MOST_COLOURED
        for at in range(len(levels)):
            rows, x = np.tile(self.point, (size, 1)), design.values[:, place]
            if factor is not None:
                rows[:, factor], x = at, x[design.values[:, factor] == at]
            if self.is_predicting and (factor is None or self.point[factor] == at):
                x = np.append(x, self.point[place])
            grid = rows[:, place] = np.linspace(x.min(), x.max(), size)
            heights, limits = predict(rows)
            role = SERIES[at % len(SERIES)] if is_coloured else "data"
            fit_label, band_label = ("Fit", "Confidence band") if factor is None else ("", "")
            if limits is not None and len(levels) <= len(SERIES):
                low, high = limits
                bands.append(
                    Band(grid, high, low, role=role, label=band_label, fit=False, answer=True)
                )
            curves.append(Curve(grid, heights, role=role, label=fit_label, fit=fit, answer=True))
        return bands, curves

    def _group_means(self, predict: Predict | None) -> tuple[Axis, list[Mark]]:
        place = self.design.factors[0]
        factor = self.design.terms.predictors[place]
        # Steps of the golden ratio spread the points evenly sideways, the same way each time.
        sideways = 0.3 * (self.sample.rows * 0.618034 % 1) - 0.4
        x = self.design.values[:, place] + sideways
        marks = self.points(x, self.sample["y"], readout="y")
        if not self.sample.names("colour_by"):
            marks = [replace(mark, label="") for mark in marks]
        places = np.arange(len(factor.levels), dtype=float)
        if predict:
            means, limits = predict(places[:, None])
            look: dict[str, Any] = {"role": "data", "answer": True, "readout": "y"}
            if limits is not None:
                low, high = limits
                marks.append(
                    Segments(places, low, places, high, label="Confidence interval", **look)
                )
            marks.append(Points(places, means, shape="diamond", size=12, label="Fit", **look))
        return Axis(factor.name, (-0.6, len(places) - 0.5), categories=factor.levels), marks

    def _prediction(self, x: float, predict: Predict, for_one: Floats | None) -> list[Mark]:
        mean, limits = predict(self.point[None])
        look: dict[str, Any] = {"role": "error", "answer": True}
        marks: list[Mark] = []
        if for_one is not None:
            ends = x, for_one[0], x, for_one[1]
            marks.append(Segments(*ends, label="Prediction interval", **look))
            marks.append(Points(x, for_one, shape="cross", **look))
        if limits is not None:
            marks.append(Segments(x, limits[0], x, limits[1], weight="thick", **look))
        return [*marks, Points(x, mean, shape="diamond", size=12, label="Prediction", **look)]

    def _handle(self, place: int) -> Handle:
        name, given = self.design.terms.predictors[place].name, dict(self.settings.values()["at"])

        def move(x: float, y: float) -> Changes:
            return {"at": {**given, name: snapped(x, self.design.ranges[place])}}

        # A knob below the data, since a line would cover the intervals.
        return Handle("Predict at", self.point[place], self.sample["y"].min(), move, "x")

    def _edits(
        self, place: int, allowed: Callable[[float], float]
    ) -> tuple[Callable[[int, float, float], Changes] | None, Callable[[int], Changes] | None]:
        sample, names = self.sample, self.sample.names("x")
        if len(sample) > _MOST_DRAGGED or sample.name("y") in names:
            return None, None
        # Edited rows become typed data, which would otherwise start with a new model.
        kept = {key: self.settings.values()[key] for key in ("interactions", "reference", "at")}
        kept["x"] = names
        first = replace(sample, chosen={**sample.chosen, "x": (names[place], *names)})

        def move(index: int, x: float, y: float) -> Changes:
            return {**dropped(first, index, x=x, y=allowed(y)), **kept}

        return move, (lambda index: {**sample.removed(index), **kept}) if len(sample) > 1 else None

    def sliders(self) -> dict[str, Sequence[SliderHint]]:
        spans = [
            (low, high if high > low else low + abs(low) + 1) for low, high in self.design.ranges
        ]
        return {"at": [SliderHint(s, float(v)) for s, v in zip(spans, self.point, strict=True)]}

    def predict_action(self) -> Action:
        if self.is_predicting:
            return Action("Hide the prediction", lambda s: {"at": ()})
        first, value = self.design.terms.predictors[0], float(self.point[0])
        start = first.levels[int(value)] if first.levels else snapped(value, self.design.ranges[0])
        return Action("Make a prediction", lambda s: {"at": {first.name: start}})


def interval_text(ends: Sequence[float] | Floats | None, null: float = 0) -> str:
    """With enough digits that the two ends differ, and that neither is rounded to `null`."""
    if ends is None:
        return show(None)
    low, high = ends
    values = {low, high, null}
    digits = next((d for d in range(3, 8) if len({f"{v:.{d}g}" for v in values}) == len(values)), 3)
    return f"{show(low, digits)} to {show(high, digits)}"


def p_value_text(chance: float | None) -> str:
    return show(None) if chance is None else "< 0.001" if chance < 0.001 else f"{chance:.3f}"
