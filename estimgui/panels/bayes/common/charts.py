"""The curves, axes, handles and numbers that the views draw alike."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from estimgui.model.settings import Changes
from estimgui.model.view import Result
from estimgui.panels.bayes.common.compute import BayesianUpdate, ConjugateData
from estimgui.panels.bayes.common.settings import SourceSettings
from estimgui.panels.bayes.common.wording import PriorParameters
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
from estimgui.scene.scene import Action, Headline, SliderHint, headline
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.distributions import FLAT_PRIOR, Interval, ParameterDistribution
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for, without_residue

_ALONG = np.concatenate([[-0.25, -0.08], np.linspace(0, 1, 61), [1.08, 1.25]])
_NEAR_EDGE = np.geomspace(1e-5, 0.01, 7)
_HEADROOM = 1.18  # to drag a prior up into
_TAILS = np.array([1e-4, 1 - 1e-4])


class ParameterAxis:
    """The stretch of θ on show. Curves run past it, so that a held axis finds no loose ends."""

    def __init__(self, observed: ConjugateData, span: Interval) -> None:
        self.support = observed.model.prior_family.support
        low, high = fitted(Axis(""), needed(Axis(""), [span]))
        self.low, self.high = max(low, self.support[0]), min(high, self.support[1])
        self._label = observed.wording.axis

    @classmethod
    def close_to(
        cls, observed: ConjugateData, *distributions: ParameterDistribution
    ) -> "ParameterAxis":
        ends = [
            distribution.central(0.999 if math.isfinite(distribution.sd) else 0.95)
            for distribution in distributions
        ]
        return cls(observed, (min(low for low, _ in ends), max(high for _, high in ends)))

    @classmethod
    def around(
        cls, observed: ConjugateData, *distributions: ParameterDistribution | None
    ) -> "ParameterAxis":
        start, end = observed.model.prior_family.support
        if math.isfinite(end):
            return cls(observed, (start, end))
        shown = [
            distribution
            for distribution in distributions
            if distribution and distribution is not FLAT_PRIOR
        ]
        ends = [
            distribution.central(0.98 if math.isfinite(distribution.sd) else 0.9)
            for distribution in shown
        ]
        ends += [(b.mean - 2 * b.scale, b.mean + 2 * b.scale) for b in shown]
        low = start if math.isfinite(start) else min(low for low, _ in ends)
        return cls(observed, (low, max(high for _, high in ends)))

    def axis(self) -> Axis:
        ends = self.low, self.high
        return Axis(self._label, ends if ends == self.support else None, include=ends)

    def pin(
        self,
        distribution: ParameterDistribution,
        at: float | None,
        role: Role,
        label: str,
        shape: Shape,
    ) -> list[Mark]:
        """A point on the distribution's curve, with a line down to the axis."""
        if at is None:
            return []
        top = min(float(distribution.density(at)), self.peak(distribution))
        return [
            Segments(at, 0, at, top, role=role, weight="thin", fit=False, answer=True),
            Points(at, top, role=role, label=label, shape=shape, size=10, fit=False, answer=True),
        ]

    def grid(self, distribution: ParameterDistribution) -> Floats:
        """Points where the mass is, with more near an edge, where the curve may be steep."""
        first, last = distribution.quantile(_TAILS)
        width = self.high - self.low
        low, high = max(first, self.low - width / 2), min(last, self.high + width / 2)
        parts = [low + max(0, high - low) * _ALONG]
        if distribution.scale != distribution.sd:  # Heavy tails leave the peak too few points.
            parts.append(distribution.mean + distribution.scale * np.linspace(-4, 4, 41))
        for edge, inward in zip(self.support, (1, -1), strict=True):
            if low - (high - low) * 0.01 < edge < high + (high - low) * 0.01:
                parts.append(edge + inward * (high - low) * _NEAR_EDGE)
        return np.unique(np.clip(np.concatenate(parts), *self.support))

    def curve(
        self,
        distribution: ParameterDistribution,
        role: Role,
        label: str = "",
        *,
        weight: Weight = "normal",
        line: LineStyle | None = None,
        answer: bool = False,
    ) -> Curve:
        x = self.grid(distribution)
        y = distribution.density(x)
        return Curve(
            x, y, role=role, label=label, weight=weight, line=line, answer=answer, fit=False
        )

    def bundle(
        self, distributions: Sequence[ParameterDistribution], label: str, opacity: float
    ) -> Bundle:
        """Thin curves of distributions of one kind."""
        parameters = np.array([list(vars(each).values()) for each in distributions]).T[..., None]
        stacked, width = type(distributions[0])(*parameters), self.high - self.low
        ends = np.clip(stacked.quantile(_TAILS), self.low - width / 2, self.high + width / 2)
        x = np.clip(ends[:, :1] + np.diff(ends) * _ALONG, *self.support)
        return Bundle(x, stacked.density(x), label=label, opacity=opacity, fit=False)

    def likelihood(self, observed: ConjugateData) -> list[Mark]:
        if not observed.likelihood:
            return []
        return [self.curve(observed.likelihood, "data", "Scaled likelihood")]

    def shade(
        self, distribution: ParameterDistribution, ends: Interval, role: Role, label: str
    ) -> Band:
        """It shows a probability, which is an answer."""
        x = self.grid(distribution)
        low, high = np.clip(ends, *self.support)
        x = np.concatenate([[low], x[(x > low) & (x < high)], [high]])
        return Band(x, distribution.density(x), role=role, label=label, fit=False, answer=True)

    def density_axis(self, *distributions: ParameterDistribution | None) -> Axis:
        top = max(self.peak(b) for b in distributions if b and b is not FLAT_PRIOR)
        return Axis("Density", include=[0, _HEADROOM * top])

    def prior(self, update: BayesianUpdate, settings: SourceSettings) -> list[Mark]:
        """Its curve and handle. A flat prior has no density to draw."""
        if not update.has_proper_prior:
            return []
        curve = self.curve(update.prior, "prior", "Prior")
        return [curve, prior_handle(update.prior, own_prior(settings))]

    def peak(self, distribution: ParameterDistribution) -> float:
        """The highest density in sight; a climb to infinity is followed only part of the way."""
        if distribution.mode is not None:
            top = float(distribution.density(np.clip(distribution.mode, self.low, self.high)))
            if math.isfinite(top):
                return top
        inset = min((self.high - self.low) * 0.015, distribution.sd / 8)
        heights = distribution.density([self.low + inset, self.high - inset])
        return float(heights[np.isfinite(heights)].max(initial=1e-300))


def prior_handle(
    prior: ParameterDistribution,
    changes: Callable[[PriorParameters], Changes],
    name: str = "Prior",
    role: Role = "prior",
) -> Handle:
    def move(x: float, y: float) -> Changes:
        moved = prior.through(x, y)
        # A location keeps the digits that its spread calls for; the rest are tidied to three.
        digits = 3 if math.isfinite(prior.support[0]) else digits_for(moved.mean, 2 * moved.sd)
        return changes((float(f"{moved.a:.{digits}g}"), float(f"{moved.b:.3g}")))

    return Handle(name, prior.mean, float(prior.density(prior.mean)), move, role=role, fit=False)


def own_prior(settings: SourceSettings) -> Callable[[PriorParameters], Changes]:
    return lambda pair: dict(zip(settings.wording.prior_keys, pair, strict=True))


def hints(
    observed: ConjugateData, prior: ParameterDistribution | None = None
) -> dict[str, Sequence[SliderHint]]:
    """The normal model's sliders reach over the data's own units."""
    if not observed.model.needs_sigma:
        return {}
    found: dict[str, Sequence[SliderHint]] = {
        "sigma": [pair_hints(observed, (0, observed.model.sigma))[1]]
    }
    if observed.model.estimates_sigma:
        return found
    if prior:
        mean, sd = pair_hints(observed, (prior.mean, prior.sd))
        if prior is FLAT_PRIOR:
            mean, sd = SliderHint(mean.span), SliderHint(sd.span)
        found |= {"prior_mean": [mean], "prior_sd": [sd]}
    return found


def pair_hints(observed: ConjugateData, pair: PriorParameters) -> list[SliderHint]:
    ends = zip(*(scale.span for scale in observed.wording.prior_scales), strict=True)
    spans = zip(*map(observed.suited, ends), strict=True)
    return [SliderHint(span, value) for span, value in zip(spans, pair, strict=True)]


def theta_hint(observed: ConjugateData, value: float) -> list[SliderHint]:
    low, high = observed.wording.theta.span
    return [SliderHint((observed.place(low), observed.place(high)), value)]


def zoom_action(is_zoomed: bool) -> Action:
    return Action("Zoom out" if is_zoomed else "Zoom in", lambda s: {"zoom": not s.zoom})


def data_actions(settings: SourceSettings, observed: ConjugateData) -> list[Action]:
    if settings.has_table:
        return []
    changes = {"trials": 10 * observed.n}
    if observed.model.family.discrete:
        changes[observed.wording.total_key] = round(10 * observed.total)
    return [Action("Ten times the data", lambda _: changes, 0 < observed.n <= 100_000)]


def named(distribution: ParameterDistribution) -> str:
    digits = (
        3
        if math.isfinite(distribution.support[0])
        else ParameterFormat(distribution.mean, distribution.scale).count
    )
    return distribution.notation.format(
        show(float(distribution.a), digits), show(float(distribution.b))
    )


class ParameterFormat:
    """Shows values of θ precisely enough to tell apart what the posterior tells apart."""

    def __init__(self, centre: float, spread: float) -> None:
        self.count, self._spread = digits_for(centre, 2 * spread), spread

    @classmethod
    def of(cls, update: BayesianUpdate) -> "ParameterFormat":
        return cls(update.posterior.mean, update.posterior.scale)

    def cleaned(self, value: float) -> float:
        return without_residue(value, self._spread)

    def __call__(self, value: float | None) -> str:
        return show(value and self.cleaned(value), self.count)

    def span(self, interval: Interval | None) -> str:
        return f"{self(interval[0])} to {self(interval[1])}" if interval else show(None)


def estimate_headlines(result: Result, digits: ParameterFormat, note: str) -> list[Headline]:
    """The posterior mean, with `note` beneath it, and the MLE."""
    return [
        headline(
            result, "posterior_mean", "Posterior mean", write=digits, note=note, role="estimate"
        ),
        mle_headline(result, digits),
    ]


def mle_headline(result: Result, digits: ParameterFormat) -> Headline:
    return headline(result, "mle", "MLE", write=digits, note="from the data alone", role="data")


def map_headline(result: Result, digits: ParameterFormat) -> Headline:
    return headline(
        result, "posterior_mode", "MAP", write=digits, note="posterior mode", role="estimate"
    )


def credible_headline(result: Result, digits: ParameterFormat, label: str) -> Headline:
    return headline(result, "credible_interval", label, write=digits.span, note="equal tails")
