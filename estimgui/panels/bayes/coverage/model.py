"""Credible and confidence intervals over repeated samples."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.simulation import (
    sample_size_setting,
    samples_setting,
    table_population_notice,
)
from estimgui.model.fields import Choice, Number, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import source_choice
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import Study, study_of
from estimgui.panels.bayes.common.settings import PriorSettings, SourceSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.inference.coverage import CoverageTally
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.populations import draw_with_replacement
from estimgui.text.messages import InputError, Notice

SHOWN = 40


class CoverageSettings(PriorSettings, SourceSettings):
    # Smaller shapes put real probability closer to 0 or 1 than a float can tell from them.
    smallest_shape = 0.25

    source = source_choice(label="Population")
    truth_from = Choice(
        "fixed",
        lambda s: f"The true {s.words.symbol} is",
        "One value for every sample, or a new one from the prior each time.",
        {"fixed": "Fixed", "prior": "Drawn from the prior"},
        when=lambda s: not s.has_table,
    )
    truth = Number(
        lambda s: 0.03 if s.kind.is_yes_no else s.words.truth,
        lambda s: f"True {s.words.symbol}",
        "The value that generates every sample.",
        lambda s: s.words.theta,
        when=lambda s: not s.has_table and s.truth_from == "fixed",
        follows=("model",),
    )
    n = sample_size_setting(10, Scale((1, 100), (1, 10_000)))
    method = Choice(
        "score",
        "Confidence interval",
        "Wald is the estimate ± z standard errors. The other inverts the score test.",
        lambda s: s.kind.confidence_methods,
        when=lambda s: len(s.kind.confidence_methods) > 1,
        more=True,
        follows=("model",),
    )
    samples = samples_setting(
        500,
        Scale((SHOWN, 5_000), (SHOWN, 100_000), log=True),
        more=True,
    )

    def reseed_label(self) -> str | None:
        return "New samples"


@dataclass(frozen=True)
class Record:
    """How one kind of interval did, and its exact coverage where that is known."""

    tally: CoverageTally
    exact: float | None


@dataclass(frozen=True)
class CoverageResult(Result):
    study: Study
    truth: float | None
    truths: Floats
    credible: Record
    confidence: Record


_resampled: Memo[Floats] = Memo(2)


def _resampled_totals(values: Floats, settings: CoverageSettings) -> Floats:
    totals = []
    for batch in batches(settings.samples, settings.n):
        shares = uniform_samples(settings.seed, batch, settings.n)
        totals.append(draw_with_replacement(values, shares).sum(axis=1))
    return np.concatenate(totals)


def _simulate(
    settings: CoverageSettings, sample: Sample, study: Study
) -> tuple[float | None, Floats, Floats]:
    """The fixed truth if there is one, then each sample's truth and total."""
    if settings.has_table:
        if (mean := study.evidence.mle) is None:
            raise InputError("The table has no rows to serve as the population; add some.")
        key = (sample, settings.seed, settings.n, settings.samples)
        totals = _resampled.get(key, lambda: _resampled_totals(sample["x"], settings))
        return mean, np.full(settings.samples, mean), totals
    truth = settings.truth if settings.truth_from == "fixed" else None
    parts = []
    for batch in batches(settings.samples, 16):
        first, second = uniform_samples(settings.seed, batch, 2).T
        truths = study.prior.quantile(first) if truth is None else np.full(len(batch), truth)
        parts.append([truths, study.evidence.model.draw_totals(second, truths, settings.n)])
    truths, totals = np.concatenate(parts, axis=1)
    return truth, truths, totals


def compute(settings: CoverageSettings, sample: Sample) -> CoverageResult:
    study, n, level = study_of(settings, sample), settings.n, settings.level
    model, notices = study.evidence.model, list(study.notices)
    truth, truths, totals = _simulate(settings, sample, study)
    distinct, which = np.unique(totals, return_inverse=True)
    credible_bounds = np.hstack(
        [
            model.posterior(study.prior, n, distinct[batch]).central_bounds(level)
            for batch in batches(len(distinct), 32)
        ]
    )
    confidence_bounds = np.array(model.confidence(settings.method, n, distinct, level))

    exact: tuple[float | None, float | None] = (None, None)
    if settings.has_table:
        notices.insert(0, table_population_notice(len(sample)))
    # Only yes/no data are sure to follow the model, whatever the table holds.
    if not settings.has_table or model.is_yes_no:
        exact = model.coverage(study.prior, truth, settings.method, n, level)
        if None in exact:
            text = "There are too many possible totals to sum, so go by the simulation."
            notices.append(Notice("no_exact_coverage", text))
    credible = Record(CoverageTally.of(credible_bounds.T[which], truths), exact[0])
    confidence = Record(CoverageTally.of(confidence_bounds.T[which], truths), exact[1])
    quantities = {}
    for name, record in (("credible", credible), ("confidence", confidence)):
        quantities[f"{name}_coverage"] = record.tally.coverage
        quantities[f"{name}_coverage_error"] = record.tally.error
    exacts = {"exact_credible_coverage": exact[0], "exact_confidence_coverage": exact[1]}
    return CoverageResult(
        study,
        truth,
        truths[:SHOWN],
        credible,
        confidence,
        quantities=quantities | exacts,
        notices=notices,
    )


PRESETS = [
    Preset("rare-truth", "A truth that the prior doubts"),
    Preset("by-a-hair", "A miss by a hair: p = 0.05", {"truth": 0.05}),
    Preset("likely-truth", "A truth that the prior likes", {"truth": 0.5}),
    Preset("from-the-prior", "Truths drawn from the prior", {"truth_from": "prior"}),
    Preset("wald-fails", "The Wald interval fails too", {"method": "wald"}),
    Preset(
        "normal-coverage",
        "Normal data, a firm prior",
        {"model": "normal_normal", "prior_sd": 0.5, "n": 5},
    ),
]
VIEW = View(
    "coverage",
    "Coverage",
    "How often does each interval catch the truth?",
    CoverageSettings,
    compute,
    PRESETS,
)
