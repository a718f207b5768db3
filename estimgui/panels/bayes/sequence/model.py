"""Updating one observation at a time."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Integer, Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import source_choice
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import Study, study_of, summary
from estimgui.panels.bayes.common.settings import MOST_TRIALS, PriorSettings, SourceSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.distributions import ParameterDistribution
from estimgui.stats.sampling.draws import uniforms
from estimgui.tables.table import Table

EARLIER_SHOWN = 6
_TRACE_POINTS = 100


class SequenceSettings(PriorSettings, SourceSettings):
    source = source_choice()
    truth = Number(
        lambda s: s.words.truth,
        lambda s: f"True {s.words.symbol}",
        "The value that generates the data. The posterior never sees it.",
        lambda s: s.words.theta,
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
        shares = uniforms(self.seed, max(1, self.seen))
        model = self.kind(self.sigma or 1.0)
        return Table.from_columns({"x": model.observations(shares, self.truth)})


@dataclass(frozen=True)
class SequenceResult(Result):
    study: Study
    seen: Floats
    earlier: list[ParameterDistribution]
    """Evenly spaced earlier posteriors, from the first to the one just before this."""
    steps: Floats
    totals: Floats
    trace: ParameterDistribution
    """The posteriors after each number of observations in `steps`."""


def compute(settings: SequenceSettings, sample: Sample) -> SequenceResult:
    seen = sample["x"][: settings.seen]
    n = len(seen)
    totals = np.concatenate([[0], np.cumsum(seen)])
    study = study_of(settings, sample).after(n, float(totals[-1]))
    model, prior = study.evidence.model, study.prior
    model.require_workable(study.evidence.total)
    past = np.unique(np.linspace(1, n - 1, EARLIER_SHOWN).round()).tolist() if n > 1 else []
    earlier = [model.posterior(prior, i, float(totals[int(i)])) for i in past]
    # Closer together at first, where each observation still matters.
    spaced = np.round(n * np.linspace(0, 1, _TRACE_POINTS) ** 2)
    steps = np.arange(n + 1.0) if n <= _TRACE_POINTS else np.unique(spaced)
    totals = totals[steps.astype(int)]
    trace = model.posterior(prior, steps, totals)
    region = study.posterior.highest_density(settings.level)
    quantities, notices = summary(study, settings.level, region)
    return SequenceResult(
        study, seen, earlier, steps, totals, trace, quantities=quantities, notices=notices
    )


PRESETS = [
    Preset("five-tosses", "Five tosses so far"),
    Preset("from-scratch", "Before the first toss", {"seen": 0}),
    Preset("wrong-prior", "A confident, wrong prior", {"prior_a": 4, "prior_b": 26, "seen": 60}),
    Preset("measuring", "Repeated measurements", {"model": "normal_normal"}),
    Preset(
        "coal-mines",
        "Real data: mine disasters",
        {"model": "gamma_poisson", "source": "example", "seen": 40},
    ),
]
VIEW = View(
    "sequence",
    "One by one",
    "What does each new observation teach me?",
    SequenceSettings,
    compute,
    PRESETS,
)
