"""From settings and a sample to a model, its data and its prior; and what to report of them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from estimgui.model.common.families import overdispersion_notices
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.panels.bayes.common.settings import SourceSettings, TotalsSettings
from estimgui.panels.bayes.common.wording import COIN, TINY, ConjugateWording, PriorParameters
from estimgui.stats.bayesian.conjugate import CONJUGATES, Conjugate, NormalUnknownSigma
from estimgui.stats.bayesian.distributions import FLAT_PRIOR, Interval, ParameterDistribution
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show

Quantities = dict[str, object]
NO_DATA = Notice("no_data", "With no data there is no MLE, and the posterior is the prior.")
PRIOR_FROM_DATA = Notice(
    "prior_from_data", "This prior was placed by looking at the data, so the data are used twice."
)
_FLAT_UNTIL_SET = Notice(
    "flat_prior", "The prior for μ is flat until you set both its mean and its SD."
)
_REFERENCE_PRIOR = Notice(
    "reference_prior",
    "The prior is flat for μ and for log σ, so it does not depend on your data or their units.",
)
_SIGMA_ESTIMATED = (
    "The sample SD, {sd}, is treated as the known σ. The model “Normal, σ unknown” allows for "
    "its uncertainty."
)


@dataclass(frozen=True)
class ConjugateData:
    """The worked examples are in units of `unit` from `origin`, which suit the table."""

    model: Conjugate
    wording: ConjugateWording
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

    def place(self, value: float) -> float:
        return self.origin + self.unit * value

    def suited(self, prior: PriorParameters) -> PriorParameters:
        """A worked example's prior, moved to the table's own units where it has any."""
        return (self.place(prior[0]), self.unit * prior[1]) if self.model.needs_sigma else prior

    def confidence(self, method: str, level: float) -> Interval | None:
        if not self.n:
            return None
        low, high = self.model.confidence(method, self.n, np.array([self.total]), level)
        return float(low[0]), float(high[0])


@dataclass(frozen=True)
class BayesianUpdate:
    observed: ConjugateData
    prior: ParameterDistribution
    notices: tuple[Notice, ...]

    @cached_property
    def posterior(self) -> ParameterDistribution:
        return self.observed.model.posterior(self.prior, self.observed.n, self.observed.total)

    @property
    def has_proper_prior(self) -> bool:
        return self.prior is not FLAT_PRIOR

    @property
    def proper_priors(self) -> list[ParameterDistribution]:
        """The prior if it has a density to draw."""
        return [self.prior] if self.has_proper_prior else []

    @cached_property
    def conflict_p(self) -> float | None:
        observed = self.observed
        if not (observed.n and self.has_proper_prior):
            return None
        return observed.model.conflict_p(self.prior, observed.n, observed.total)

    @property
    def prior_sample_size(self) -> float:
        return self.observed.model.prior_sample_size(self.prior)

    @property
    def prior_weight(self) -> float:
        return self.prior_sample_size / (self.prior_sample_size + self.observed.n)


_tables: Memo[ConjugateData] = Memo(2)


def observed_data(settings: SourceSettings, sample: Sample) -> ConjugateData:
    if settings.has_table:
        key = (sample, settings.model, settings.sigma)
        return _tables.get(key, lambda: _read_table(settings, sample))
    model = settings.kind(settings.sigma or 1.0)
    wording = COIN if settings.kind.is_yes_no else settings.wording
    if not isinstance(settings, TotalsSettings):
        return ConjugateData(model, wording, 0, 0.0)
    if model.estimates_sigma and settings.trials < 2:
        raise InputError("With σ unknown, the model needs at least 2 values; increase n (trials).")
    given = float(settings.values()[settings.wording.total_key])
    total = given if model.family.discrete else given * settings.trials
    return ConjugateData(model, wording, settings.trials, total)


def _read_table(settings: SourceSettings, sample: Sample) -> ConjugateData:
    x, model = sample["x"], settings.kind(settings.sigma or 1.0)
    model.family.check(x, sample.rows)
    observed = ConjugateData(model, settings.wording, len(x), float(x.sum()))
    model.require_workable(observed.total)
    if model.estimates_sigma and not (len(x) and x.max() > x.min()):
        raise InputError(
            "With σ unknown, the model needs at least 2 different values; add values, or choose "
            "the model “Normal, σ known”."
        )
    if not len(x) or model.is_yes_no:
        return observed
    mean = float(x.mean())
    sd = float(x.std(ddof=1)) if x.max() > x.min() else 0.0
    if not model.needs_sigma:
        unit = _one_digit(max(mean, 0.1) / settings.wording.truth)
        return replace(
            observed,
            unit=unit,
            notices=tuple(overdispersion_notices(settings.source, model.family, sample)),
        )
    spread = max(sd, TINY) if sd else 1.0
    unit = _one_digit(max(spread, abs(mean) * 1e-12))
    return replace(
        observed,
        model=settings.kind(spread if model.estimates_sigma else settings.sigma or spread),
        origin=round(mean / unit) * unit,
        unit=unit,
        notices=_normal_notices(settings, sample, sd),
    )


def _one_digit(value: float) -> float:
    return float(f"{value:.0e}")


def _normal_notices(settings: SourceSettings, sample: Sample, sd: float) -> tuple[Notice, ...]:
    yes_no = next(model for model in CONJUGATES.values() if model.is_yes_no)
    if yes_no.family.allows(sample["x"]).all():
        return (Notice("yes_no", f"Every value is 0 or 1: try the model “{yes_no.label}”."),)
    if settings.kind.estimates_sigma:
        return ()
    if settings.sigma is None and not sd:
        return (Notice("sigma_assumed", "The values do not vary, so σ is taken as 1; set it."),)
    if settings.sigma is None:
        return (Notice("sigma_estimated", _SIGMA_ESTIMATED.format(sd=show(sd))),)
    if len(sample) >= 10 and not 0.5 < sd / settings.sigma < 2:
        text = f"The values have SD {show(sd)}, far from the σ of {show(settings.sigma)}."
        return (Notice("sigma_misfits", text),)
    return ()


def update_of(settings: SourceSettings, sample: Sample) -> BayesianUpdate:
    """For settings that also hold a prior."""
    observed = observed_data(settings, sample)
    if not settings.wording.prior_keys:
        return BayesianUpdate(observed, FLAT_PRIOR, (*observed.notices, _REFERENCE_PRIOR))
    given = [settings.values()[key] for key in settings.wording.prior_keys]
    usual = observed.suited(settings.wording.prior)
    notices = observed.notices
    if None in given and settings.has_table:
        if not observed.n and not settings.prior_from_data:
            raise InputError("The table has no values; add some, or set the prior mean and SD.")
        if not settings.prior_from_data:
            return BayesianUpdate(observed, FLAT_PRIOR, (*notices, _FLAT_UNTIL_SET))
        notices += (PRIOR_FROM_DATA,)
    a, b = (usual[i] if value is None else value for i, value in enumerate(given))
    return BayesianUpdate(observed, observed.model.prior_family(a, b), notices)


def summary(
    update: BayesianUpdate, level: float, region: list[Interval]
) -> tuple[Quantities, list[Notice]]:
    """`region` is the posterior's highest-density region."""
    posterior, observed = update.posterior, update.observed
    quantities: Quantities = {
        "n": observed.n,
        "prior_parameters": [update.prior.a, update.prior.b] if update.has_proper_prior else None,
        "posterior_parameters": [posterior.a, posterior.b],
        "posterior_mean": posterior.mean if posterior.has_mean else None,
        "posterior_median": posterior.median,
        "posterior_mode": posterior.mode,
        "posterior_sd": posterior.sd,
        "mle": observed.mle,
        "prior_weight": update.prior_weight,
        "conflict_p": update.conflict_p,
        "credible_interval": posterior.central(level),
        "hpd_interval": region[0] if len(region) == 1 else None,
    }
    if isinstance(observed.model, NormalUnknownSigma):
        quantities["degrees_of_freedom"] = observed.n - 1
        quantities["sigma_interval"] = observed.model.sigma_interval(observed.n, level)
    for method in observed.model.confidence_methods:
        key = observed.model.score_interval_id if method == "score" else method
        quantities[f"{key}_interval"] = observed.confidence(method, level)
    return quantities, [
        *([] if observed.n else [NO_DATA]),
        *_shape(posterior),
        *heavy_tail_notices(posterior),
        *update.notices,
    ]


def heavy_tail_notices(posterior: ParameterDistribution) -> list[Notice]:
    if math.isinf(posterior.sd):
        text = (
            "With σ unknown, the posterior mean exists only from 3 values, and the posterior SD "
            "is finite only from 4 values."
        )
        return [Notice("heavy_tails", text)]
    return []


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
            f"{show(posterior.mode)}, and the highest-density interval includes that edge."
        )
        return [Notice("mode_on_boundary", text)]
    return []
