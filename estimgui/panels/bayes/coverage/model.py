"""Credible and confidence intervals over repeated samples."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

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
from estimgui.panels.bayes.common.compute import BayesianUpdate, update_of
from estimgui.panels.bayes.common.settings import PriorSettings, SourceSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.inference.coverage import CoverageTally
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.populations import draw_with_replacement
from estimgui.text.messages import InputError, Notice

SHOWN = 40


class CredibleCoverageSettings(PriorSettings, SourceSettings):
    # Smaller shapes put real probability closer to 0 or 1 than a float can tell from them.
    smallest_shape = 0.25

    source = source_choice(label="Population")
    truth_from = Choice(
        "fixed",
        lambda s: f"The true {s.wording.symbol} is",
        "One value for every sample, or a new one from the prior each time.",
        {"fixed": "Fixed", "prior": "Drawn from the prior"},
        when=lambda s: not s.has_table and s.has_prior_settings,
    )
    truth = Number(
        lambda s: 0.03 if s.kind.is_yes_no else s.wording.truth,
        lambda s: f"True {s.wording.symbol}",
        "The value that generates every sample.",
        lambda s: s.wording.theta,
        when=lambda s: not s.has_table and s.has_fixed_truth,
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

    @property
    def has_fixed_truth(self) -> bool:
        return self.truth_from == "fixed" or not self.has_prior_settings

    def reseed_label(self) -> str | None:
        return "New samples"


@dataclass(frozen=True)
class IntervalCoverage:
    """How one kind of interval did, and its exact coverage where that is known."""

    tally: CoverageTally
    exact: float | None


@dataclass(frozen=True)
class CredibleCoverageResult(Result):
    update: BayesianUpdate
    truth: float | None
    truths: Floats
    credible: IntervalCoverage
    confidence: IntervalCoverage


_resampled: Memo[Floats] = Memo(2)


def _resampled_totals(values: Floats, settings: CredibleCoverageSettings) -> Floats:
    totals = []
    for batch in batches(settings.samples, settings.n):
        shares = uniform_samples(settings.seed, batch, settings.n)
        totals.append(draw_with_replacement(values, shares).sum(axis=1))
    return np.concatenate(totals)


def _sample_sds(settings: CredibleCoverageSettings, sample: Sample, sigma: float) -> Floats:
    """The SD of each sample. For normal data it is independent of the sample's total."""
    n, parts = settings.n, []
    if n < 2:
        raise InputError("With σ unknown, each sample needs at least 2 values; increase n.")
    for batch in batches(settings.samples, n if settings.has_table else 16):
        if settings.has_table:
            drawn = draw_with_replacement(sample["x"], uniform_samples(settings.seed, batch, n))
            parts.append(drawn.std(axis=1, ddof=1))
        else:
            shares = uniform_samples(settings.seed, batch, 3)[:, 2]
            parts.append(sigma * np.sqrt(chdtri(n - 1, shares) / (n - 1)))
    return np.concatenate(parts)


def _intervals(
    settings: CredibleCoverageSettings, sample: Sample, update: BayesianUpdate, totals: Floats
) -> tuple[Floats, Floats]:
    """The credible and the confidence intervals, with a row for each sample."""
    model, n, level = update.observed.model, settings.n, settings.level
    if model.estimates_sigma:
        sds = _sample_sds(settings, sample, model.sigma)
        # Under this model's prior, the credible interval is the t interval.
        ends = np.column_stack(
            model.sample_posteriors(update.prior, n, totals, sds).central_bounds(level)
        )
        return ends, ends
    distinct, which = np.unique(totals, return_inverse=True)
    credible_bounds = np.hstack(
        [
            model.posterior(update.prior, n, distinct[batch]).central_bounds(level)
            for batch in batches(len(distinct), 32)
        ]
    )
    confidence_bounds = np.array(model.confidence(settings.method, n, distinct, level))
    return credible_bounds.T[which], confidence_bounds.T[which]


def _simulate(
    settings: CredibleCoverageSettings, sample: Sample, update: BayesianUpdate
) -> tuple[float | None, Floats, Floats]:
    """The fixed truth if there is one, then each sample's truth and total."""
    if settings.has_table:
        if (mean := update.observed.mle) is None:
            raise InputError("The table has no rows to serve as the population; add some.")
        key = (sample, settings.seed, settings.n, settings.samples)
        totals = _resampled.get(key, lambda: _resampled_totals(sample["x"], settings))
        return mean, np.full(settings.samples, mean), totals
    truth = settings.truth if settings.has_fixed_truth else None
    parts = []
    for batch in batches(settings.samples, 16):
        first, second = uniform_samples(settings.seed, batch, 2).T
        truths = update.prior.quantile(first) if truth is None else np.full(len(batch), truth)
        parts.append([truths, update.observed.model.draw_totals(second, truths, settings.n)])
    truths, totals = np.concatenate(parts, axis=1)
    return truth, truths, totals


def compute(settings: CredibleCoverageSettings, sample: Sample) -> CredibleCoverageResult:
    update, n, level = update_of(settings, sample), settings.n, settings.level
    model, notices = update.observed.model, list(update.notices)
    truth, truths, totals = _simulate(settings, sample, update)
    credible_ends, confidence_ends = _intervals(settings, sample, update, totals)

    exact: tuple[float | None, float | None] = (None, None)
    if settings.has_table:
        notices.insert(0, table_population_notice(len(sample)))
    # Only yes/no data are sure to follow the model, whatever the table holds.
    if not settings.has_table or model.is_yes_no:
        exact = model.coverage(update.prior, truth, settings.method, n, level)
        if None in exact:
            text = "There are too many possible totals to sum, so the coverage is only simulated."
            notices.append(Notice("no_exact_coverage", text))
    credible = IntervalCoverage(CoverageTally.of(credible_ends, truths), exact[0])
    confidence = IntervalCoverage(CoverageTally.of(confidence_ends, truths), exact[1])
    quantities = {} if truth is None else {"truth": truth}
    for name, coverage in (("credible", credible), ("confidence", confidence)):
        quantities[f"{name}_coverage"] = coverage.tally.coverage
        quantities[f"{name}_coverage_error"] = coverage.tally.error
    exacts = {"exact_credible_coverage": exact[0], "exact_confidence_coverage": exact[1]}
    return CredibleCoverageResult(
        update,
        truth,
        truths[:SHOWN],
        credible,
        confidence,
        quantities=quantities | exacts,
        notices=notices,
    )


PRESETS = [
    Preset("rare-truth", "A true p near 0"),
    Preset("by-a-hair", "Low coverage at p = 0.05", {"truth": 0.05}),
    Preset("likely-truth", "A true p of 0.5", {"truth": 0.5}),
    Preset("from-the-prior", "p drawn from the prior", {"truth_from": "prior"}),
    Preset("wald-fails", "The Wald interval fails too", {"method": "wald"}),
    Preset(
        "normal-coverage",
        "Normal data, a strong prior",
        {"model": "normal_normal", "prior_sd": 0.5, "n": 5},
    ),
]
VIEW = View(
    "coverage",
    "Credible coverage",
    "How often does each interval contain the true value?",
    CredibleCoverageSettings,
    compute,
    PRESETS,
)
