"""From settings and a sample to a model, its data and its prior; and what to report of them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.panels.bayes.common.settings import SourceSettings, TotalsSettings
from estimgui.panels.bayes.common.wording import TINY, Pair, Wording
from estimgui.stats.bayesian.conjugate import CONJUGATES, Conjugate
from estimgui.stats.bayesian.distributions import Interval, ParameterDistribution
from estimgui.text.messages import Notice
from estimgui.text.numbers import count, show

Quantities = dict[str, object]
NO_DATA = Notice("no_data", "With no data there is no MLE, and the posterior is the prior.")


@dataclass(frozen=True)
class Evidence:
    """The worked examples are in units of `unit` from `origin`, which suit the table."""

    model: Conjugate
    words: Wording
    n: int
    total: float
    origin: float = 0.0
    unit: float = 1.0
    notices: tuple[Notice, ...] = ()

    @property
    def mle(self) -> float | None:
        return self.total / self.n if self.n else None

    @property
    def likelihood(self) -> ParameterDistribution | None:
        return self.model.likelihood(self.n, self.total) if self.n else None

    def in_words(self) -> str:
        return count(self.n, self.words.unit)

    def place(self, value: float) -> float:
        return self.origin + self.unit * value

    def suited(self, prior: Pair) -> Pair:
        """A worked example's prior, moved to the table's own units where it has any."""
        return (self.place(prior[0]), self.unit * prior[1]) if self.model.needs_sigma else prior

    def confidence(self, method: str, level: float) -> Interval | None:
        if not self.n:
            return None
        low, high = self.model.confidence(method, self.n, np.array([self.total]), level)
        return float(low[0]), float(high[0])


@dataclass(frozen=True)
class Study:
    evidence: Evidence
    prior: ParameterDistribution
    notices: tuple[Notice, ...]

    @cached_property
    def posterior(self) -> ParameterDistribution:
        return self.evidence.model.posterior(self.prior, self.evidence.n, self.evidence.total)

    @property
    def prior_worth(self) -> float:
        return self.evidence.model.prior_sample_size(self.prior)

    @property
    def prior_weight(self) -> float:
        return self.prior_worth / (self.prior_worth + self.evidence.n)

    def after(self, n: int, total: float) -> "Study":
        return replace(self, evidence=replace(self.evidence, n=n, total=total))


_tables: Memo[Evidence] = Memo(2)


def evidence_of(settings: SourceSettings, sample: Sample) -> Evidence:
    if settings.has_table:
        key = (sample, settings.model, settings.sigma)
        return _tables.get(key, lambda: _read_table(settings, sample))
    model = settings.kind(settings.sigma or 1.0)
    if not isinstance(settings, TotalsSettings):
        return Evidence(model, settings.words, 0, 0.0)
    given = float(settings.values()[settings.words.total_key])
    total = given if model.family.discrete else given * settings.trials
    return Evidence(model, settings.words, settings.trials, total)


def _read_table(settings: SourceSettings, sample: Sample) -> Evidence:
    x, model = sample["x"], settings.kind(settings.sigma or 1.0)
    model.family.check(x, sample.rows)
    evidence = Evidence(model, settings.words, len(x), float(x.sum()))
    model.require_workable(evidence.total)
    if not len(x) or model.is_yes_no:
        return evidence
    mean = float(x.mean())
    sd = float(x.std(ddof=1)) if x.max() > x.min() else 0.0
    if not model.needs_sigma:
        unit = _one_digit(max(mean, 0.1) / settings.words.truth)
        return replace(evidence, unit=unit, notices=_overdispersion(len(x), mean, sd))
    spread = max(sd, TINY) if sd else 1.0
    unit = _one_digit(max(spread, abs(mean) * 1e-12))
    return replace(
        evidence,
        model=settings.kind(settings.sigma or spread),
        origin=round(mean / unit) * unit,
        unit=unit,
        notices=_normal_notices(settings, sample, sd),
    )


def _one_digit(value: float) -> float:
    return float(f"{value:.0e}")


def _overdispersion(n: int, mean: float, sd: float) -> tuple[Notice, ...]:
    if n < 2 or sd**2 <= mean * max(1.2, 1 + 3 * math.sqrt(2 / (n - 1))):
        return ()
    text = (
        f"This column has {show(sd**2 / mean, 2)} times the variance that a Poisson model "
        "allows, so its intervals are too narrow."
    )
    return (Notice("overdispersed", text),)


def _normal_notices(settings: SourceSettings, sample: Sample, sd: float) -> tuple[Notice, ...]:
    yes_no = next(model for model in CONJUGATES.values() if model.is_yes_no)
    if yes_no.family.allows(sample["x"]).all():
        return (Notice("yes_no", f"Every value is 0 or 1: try the model “{yes_no.label}”."),)
    if settings.sigma is None and not sd:
        return (Notice("sigma_assumed", "The values do not vary, so σ is taken as 1; set it."),)
    if settings.sigma is None:
        return (Notice("sigma_estimated", f"σ is the sample SD, {show(sd)}, treated as known."),)
    if len(sample) >= 10 and not 0.5 < sd / settings.sigma < 2:
        text = f"The values have SD {show(sd)}, far from the σ of {show(settings.sigma)}."
        return (Notice("sigma_misfits", text),)
    return ()


def study_of(settings: SourceSettings, sample: Sample) -> Study:
    """For settings that also hold a prior."""
    evidence = evidence_of(settings, sample)
    given = [settings.values()[key] for key in settings.words.prior_keys]
    usual = evidence.suited(settings.words.prior)
    notices = evidence.notices
    if None in given and settings.has_table:
        text = "This prior peeked at the data; set your own."
        notices += (Notice("prior_from_data", text),)
    a, b = (usual[i] if value is None else value for i, value in enumerate(given))
    return Study(evidence, evidence.model.prior_family(a, b), notices)


def summary(study: Study, level: float, region: list[Interval]) -> tuple[Quantities, list[Notice]]:
    """`region` is the posterior's highest-density region."""
    posterior, evidence = study.posterior, study.evidence
    quantities: Quantities = {
        "n": evidence.n,
        "prior_parameters": [study.prior.a, study.prior.b],
        "posterior_parameters": [posterior.a, posterior.b],
        "posterior_mean": posterior.mean,
        "posterior_median": posterior.median,
        "posterior_mode": posterior.mode,
        "posterior_sd": posterior.sd,
        "mle": evidence.mle,
        "prior_weight": study.prior_weight,
        "credible_interval": posterior.central(level),
        "hpd_interval": region[0] if len(region) == 1 else None,
    }
    for method in evidence.model.confidence_methods:
        key = evidence.model.score_interval_id if method == "score" else method
        quantities[f"{key}_interval"] = evidence.confidence(method, level)
    return quantities, [*([] if evidence.n else [NO_DATA]), *_shape(posterior), *study.notices]


def _shape(posterior: ParameterDistribution) -> list[Notice]:
    if posterior.is_flat:
        text = "The posterior is flat, so it has no single MAP or highest-density interval."
        return [Notice("no_single_mode", text)]
    if posterior.mode is None:
        text = (
            "The posterior is U-shaped: it has no single MAP, and its highest-density region "
            "comes in two pieces."
        )
        return [Notice("no_single_mode", text)]
    if posterior.mode in posterior.support:
        text = (
            f"A posterior shape is at or below 1, so the MAP is on the edge, at "
            f"{show(posterior.mode)}, and the highest-density interval starts there."
        )
        return [Notice("mode_on_boundary", text)]
    return []
