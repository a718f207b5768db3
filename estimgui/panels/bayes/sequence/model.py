"""Updating one observation at a time."""

from dataclasses import dataclass, replace

import numpy as np

from estimgui.model.fields import Integer, Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import source_choice
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import BayesianUpdate, summary, update_of
from estimgui.panels.bayes.common.settings import MOST_TRIALS, PriorSettings, SourceSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.distributions import ParameterDistribution
from estimgui.stats.sampling.draws import uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice

EARLIER_SHOWN = 6
_TRACE_POINTS = 100


class SequenceSettings(PriorSettings, SourceSettings):
    source = source_choice()
    truth = Number(
        lambda s: s.wording.truth,
        lambda s: f"True {s.wording.symbol}",
        "The value that generates the data. The posterior does not use it.",
        lambda s: s.wording.theta,
        when=lambda s: not s.has_table,
        follows=("model",),
    )
    seen = Integer(
        5,
        "Observations seen",
        "How many of the observations have arrived, in order.",
        Scale((0, 100), (0, MOST_TRIALS)),
    )

    def simulate(self) -> Table:
        shares = uniforms(self.seed, max(1 + self.kind.estimates_sigma, self.seen))
        model = self.kind(self.sigma or 1.0)
        return Table.from_columns({"x": model.observations(shares, self.truth)})


@dataclass(frozen=True)
class SequenceResult(Result):
    update: BayesianUpdate
    seen: Floats
    earlier: list[ParameterDistribution]
    """Evenly spaced earlier posteriors, from the first to the one just before this."""
    steps: Floats
    totals: Floats
    trace: ParameterDistribution
    """The posteriors after each number of observations in `steps`."""


def _fewest(update: BayesianUpdate, values: Floats) -> int:
    """How many observations it takes for the posterior to exist."""
    if not update.observed.model.estimates_sigma:
        return int(not update.has_proper_prior)
    if values.max() == values.min():
        raise InputError("The values are all equal, so σ cannot be estimated; increase the SD.")
    return int(np.argmax(values != values[0])) + 1


def _running_sds(values: Floats) -> Floats:
    """The sample SD of the first 0, 1, 2, ... values; 0 where there are fewer than two."""
    shifted, counts = values - values[:1], np.arange(1, len(values) + 1)
    squares = np.cumsum(shifted**2) - np.cumsum(shifted) ** 2 / counts
    return np.concatenate([[0], np.sqrt(squares / np.maximum(counts - 1, 1))])


def compute(settings: SequenceSettings, sample: Sample) -> SequenceResult:
    update = update_of(settings, sample)
    model, prior, first = update.observed.model, update.prior, _fewest(update, sample["x"])
    seen = sample["x"][: max(first, settings.seen)]
    n = len(seen)
    totals = np.concatenate([[0], np.cumsum(seen)])
    model.require_workable(float(totals[-1]))
    sds = _running_sds(seen) if model.estimates_sigma else np.full(n + 1, model.sigma)
    observed = replace(update.observed, model=settings.kind(sds[n]), n=n, total=float(totals[n]))
    update = replace(update, observed=observed)
    if settings.seen < first:
        text = (
            f"With a flat prior, the first posterior needs n = {first:,}, so the view starts there."
        )
        update = replace(update, notices=(*update.notices, Notice("first_posterior", text)))
    start = max(1, first)
    past = np.unique(np.linspace(start, n - 1, EARLIER_SHOWN * (n > start)).round())
    earlier = [settings.kind(sds[i]).posterior(prior, i, float(totals[i])) for i in map(int, past)]
    # Closer together at first, where each observation still matters.
    spaced = np.round(first + (n - first) * np.linspace(0, 1, _TRACE_POINTS) ** 2)
    steps = np.arange(first, n + 1.0) if n <= _TRACE_POINTS else np.unique(spaced)
    totals = totals[steps.astype(int)]
    trace = model.sample_posteriors(prior, steps, totals, sds[steps.astype(int)])
    region = update.posterior.highest_density(settings.level)
    quantities, notices = summary(update, settings.level, region)
    return SequenceResult(
        update, seen, earlier, steps, totals, trace, quantities=quantities, notices=notices
    )


PRESETS = [
    Preset("five-tosses", "Five tosses so far"),
    Preset("from-scratch", "Before the first toss", {"seen": 0}),
    Preset("wrong-prior", "A strong but wrong prior", {"prior_a": 4, "prior_b": 26, "seen": 60}),
    Preset("measuring", "Repeated measurements", {"model": "normal_normal"}),
    Preset(
        "coal-mines",
        "Real data: mine disasters",
        {"model": "gamma_poisson", "source": "example", "seen": 40},
    ),
]
VIEW = View(
    "sequence",
    "Sequential updating",
    "How does each observation change the posterior?",
    SequenceSettings,
    compute,
    PRESETS,
)
