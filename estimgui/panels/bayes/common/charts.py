"""The curves, axes, handles and numbers that the views draw alike."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from estimgui.model.settings import Changes
from estimgui.panels.bayes.common.compute import Evidence, Study
from estimgui.panels.bayes.common.settings import SourceSettings
from estimgui.panels.bayes.common.wording import Pair
from estimgui.scene.marks import (
    Axis,
    Band,
    Bundle,
    Curve,
    Handle,
    LineStyle,
    Mark,
    Points,
    Role,
    Segments,
    Shape,
    Weight,
)
from estimgui.scene.ranges import fitted, needed
from estimgui.scene.scene import Action, SliderHint
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.distributions import Interval, ParameterDistribution
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for

_ALONG = np.concatenate([[-0.25, -0.08], np.linspace(0, 1, 61), [1.08, 1.25]])
_NEAR_EDGE = np.geomspace(1e-5, 0.01, 7)
_HEADROOM = 1.18  # to drag a prior up into
_TAILS = np.array([1e-4, 1 - 1e-4])


class Window:
    """The stretch of θ on show. Curves run past it, so that a held axis finds no loose ends."""

    def __init__(self, evidence: Evidence, span: Interval) -> None:
        self.support = evidence.model.prior_family.support
        low, high = fitted(Axis(""), needed(Axis(""), [span]))
        self.low, self.high = max(low, self.support[0]), min(high, self.support[1])
        self._label = evidence.words.axis

    @classmethod
    def close_to(cls, evidence: Evidence, *beliefs: ParameterDistribution) -> "Window":
        ends = [belief.central(0.999) for belief in beliefs]
        return cls(evidence, (min(low for low, _ in ends), max(high for _, high in ends)))

    @classmethod
    def around(cls, evidence: Evidence, *beliefs: ParameterDistribution | None) -> "Window":
        start, end = evidence.model.prior_family.support
        if math.isfinite(end):
            return cls(evidence, (start, end))
        ends = [belief.central(0.98) for belief in beliefs if belief]
        ends += [(b.mean - 2 * b.sd, b.mean + 2 * b.sd) for b in beliefs if b]
        low = start if math.isfinite(start) else min(low for low, _ in ends)
        return cls(evidence, (low, max(high for _, high in ends)))

    def axis(self) -> Axis:
        ends = self.low, self.high
        return Axis(self._label, ends if ends == self.support else None, include=ends)

    def pin(
        self, belief: ParameterDistribution, at: float | None, role: Role, label: str, shape: Shape
    ) -> list[Mark]:
        """A point on the belief's curve, with a line down to the axis."""
        if at is None:
            return []
        top = min(float(belief.density(at)), self.peak(belief))
        return [
            Segments(at, 0, at, top, role=role, weight="thin", fit=False, answer=True),
            Points(at, top, role=role, label=label, shape=shape, size=10, fit=False, answer=True),
        ]

    def grid(self, belief: ParameterDistribution) -> Floats:
        """Where the belief has its mass, with more points by an edge, where it may be steep."""
        first, last = belief.quantile(_TAILS)
        width = self.high - self.low
        low, high = max(first, self.low - width / 2), min(last, self.high + width / 2)
        parts = [low + max(0, high - low) * _ALONG]
        for edge, inward in zip(self.support, (1, -1), strict=True):
            if low - (high - low) * 0.01 < edge < high + (high - low) * 0.01:
                parts.append(edge + inward * (high - low) * _NEAR_EDGE)
        return np.unique(np.clip(np.concatenate(parts), *self.support))

    def curve(
        self,
        belief: ParameterDistribution,
        role: Role,
        label: str = "",
        *,
        weight: Weight = "normal",
        line: LineStyle | None = None,
        answer: bool = False,
    ) -> Curve:
        x = self.grid(belief)
        y = belief.density(x)
        return Curve(
            x, y, role=role, label=label, weight=weight, line=line, answer=answer, fit=False
        )

    def bundle(
        self, beliefs: Sequence[ParameterDistribution], label: str, opacity: float
    ) -> Bundle:
        """Thin curves of beliefs of one kind."""
        a, b = np.array([(each.a, each.b) for each in beliefs]).T[..., None]
        stacked, width = type(beliefs[0])(a, b), self.high - self.low
        ends = np.clip(stacked.quantile(_TAILS), self.low - width / 2, self.high + width / 2)
        x = np.clip(ends[:, :1] + np.diff(ends) * _ALONG, *self.support)
        return Bundle(x, stacked.density(x), label=label, opacity=opacity, fit=False)

    def likelihood(self, evidence: Evidence) -> list[Mark]:
        if not evidence.likelihood:
            return []
        return [self.curve(evidence.likelihood, "data", "Scaled likelihood")]

    def shade(self, belief: ParameterDistribution, ends: Interval, role: Role, label: str) -> Band:
        """It shows a probability, which is an answer."""
        x = self.grid(belief)
        low, high = np.clip(ends, *self.support)
        x = np.concatenate([[low], x[(x > low) & (x < high)], [high]])
        return Band(x, belief.density(x), role=role, label=label, fit=False, answer=True)

    def density_axis(self, *beliefs: ParameterDistribution | None) -> Axis:
        return Axis("Density", include=[0, _HEADROOM * max(self.peak(b) for b in beliefs if b)])

    def peak(self, belief: ParameterDistribution) -> float:
        """The highest density in sight; a climb to infinity is followed only part of the way."""
        if belief.mode is not None:
            top = float(belief.density(np.clip(belief.mode, self.low, self.high)))
            if math.isfinite(top):
                return top
        inset = min((self.high - self.low) * 0.015, belief.sd / 8)
        heights = belief.density([self.low + inset, self.high - inset])
        return float(heights[np.isfinite(heights)].max(initial=1e-300))


def prior_handle(
    prior: ParameterDistribution,
    changes: Callable[[Pair], Changes],
    name: str = "Prior",
    role: Role = "prior",
) -> Handle:
    def move(x: float, y: float) -> Changes:
        moved = prior.through(x, y)
        # A location keeps the digits that its spread calls for; the rest are tidied to three.
        digits = 3 if math.isfinite(prior.support[0]) else digits_for(moved.mean, 2 * moved.sd)
        return changes((float(f"{moved.a:.{digits}g}"), float(f"{moved.b:.3g}")))

    return Handle(name, prior.mean, float(prior.density(prior.mean)), move, role=role, fit=False)


def own_prior(settings: SourceSettings) -> Callable[[Pair], Changes]:
    return lambda pair: dict(zip(settings.words.prior_keys, pair, strict=True))


def hints(
    evidence: Evidence, prior: ParameterDistribution | None = None
) -> dict[str, Sequence[SliderHint]]:
    """The normal model's sliders reach over the data's own units."""
    if not evidence.model.needs_sigma:
        return {}
    found: dict[str, Sequence[SliderHint]] = {
        "sigma": [pair_hints(evidence, (0, evidence.model.sigma))[1]]
    }
    if prior:
        mean, sd = pair_hints(evidence, (prior.mean, prior.sd))
        found |= {"prior_mean": [mean], "prior_sd": [sd]}
    return found


def pair_hints(evidence: Evidence, pair: Pair) -> list[SliderHint]:
    ends = zip(*(scale.span for scale in evidence.words.prior_scales), strict=True)
    spans = zip(*map(evidence.suited, ends), strict=True)
    return [SliderHint(span, value) for span, value in zip(spans, pair, strict=True)]


def theta_hint(evidence: Evidence, value: float) -> list[SliderHint]:
    low, high = evidence.words.theta.span
    return [SliderHint((evidence.place(low), evidence.place(high)), value)]


def zoom_action(is_zoomed: bool) -> Action:
    return Action("Zoom out" if is_zoomed else "Zoom in", lambda s: {"zoom": not s.zoom})


def data_actions(settings: SourceSettings, evidence: Evidence) -> list[Action]:
    if settings.has_table:
        return []
    changes = {"trials": 10 * evidence.n}
    if evidence.model.family.discrete:
        changes[evidence.words.total_key] = round(10 * evidence.total)
    return [Action("Ten times the data", lambda _: changes, 0 < evidence.n <= 100_000)]


def named(belief: ParameterDistribution) -> str:
    return belief.notation.format(show(float(belief.a)), show(float(belief.b)))


class Digits:
    """Shows values of θ precisely enough to tell apart what the posterior tells apart."""

    def __init__(self, centre: float, spread: float) -> None:
        self._digits = digits_for(centre, 2 * spread)

    @classmethod
    def of(cls, study: Study) -> "Digits":
        return cls(study.posterior.mean, study.posterior.sd)

    def __call__(self, value: float | None) -> str:
        return show(value, self._digits)

    def span(self, interval: Interval | None) -> str:
        return f"{self(interval[0])} to {self(interval[1])}" if interval else show(None)

    def region(self, pieces: Sequence[Interval]) -> str:
        return "two pieces" if len(pieces) == 2 else self.span(pieces[0] if pieces else None)
