"""A fitted family beside the data, its rivals, and four standard errors."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estimgui.model.common.families import peak_notices
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.likelihood.check.settings import CheckSettings
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.families import Family
from estimgui.stats.inference import model_checks
from estimgui.stats.inference.likelihood import LikelihoodFit, require_fit
from estimgui.stats.inference.model_checks import Gap, Rival, largest_gap, sandwich_errors
from estimgui.stats.monte_carlo import sd_with_error
from estimgui.stats.sampling.populations import FamilyPopulation, FinitePopulation
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

NO_CURVATURE = Notice(
    "no_curvature",
    "This log-likelihood has no smooth peak, so the model and sandwich standard errors are "
    "undefined.",
)
NO_LIMIT = Notice("no_limit", "With this truth, the MLE does not settle as n grows.")


@dataclass(frozen=True)
class CheckResult(Result):
    fit: LikelihoodFit
    gap: Gap
    own: Rival
    rivals: list[Rival]
    """With `own`, from the lowest AIC."""
    band: tuple[Ints, Floats]
    errors: dict[str, Floats | None]
    """The standard errors, by method."""
    limit: Floats | None
    repeats: int
    """How many samples from the truth have an MLE."""


_bands = lru_cache(2)(model_checks.uniform_band)
_limits = lru_cache(2)(model_checks.limit_of_mle)
_refits: Memo[Floats] = Memo(4)
_fits: Memo[tuple[LikelihoodFit, Gap, list[Rival]]] = Memo(2)


def _fit_with_rivals(family: Family, sample: Sample) -> tuple[LikelihoodFit, Gap, list[Rival]]:
    x = sample["x"]
    family.check(x, sample.rows)
    if len(x) < 2 or x.min() == x.max():
        raise InputError("A fit cannot be checked without two different values; add a value.")
    fit = require_fit(family, x)
    return fit, largest_gap(family, fit.mle, x), model_checks.other_families(family, x)


def _check_truth(family: Family, truth: FamilyPopulation) -> None:
    if not family.allows(truth.sample(np.array([1e-12, 0.3, 0.6, 1 - 1e-12]))).all():
        raise InputError(
            f"This {truth.family.label} truth gives values that the {family.label} family cannot "
            "give; choose another family or another truth."
        )


def _spread(fits: Floats) -> tuple[Floats | None, list[float] | None]:
    """The SD of repeated estimates, and its Monte Carlo error."""
    if len(fits) < 2:
        return None, None
    sds, errors = zip(*map(sd_with_error, fits.T), strict=True)
    return np.array(sds), list(errors)


def compute(settings: CheckSettings, sample: Sample) -> CheckResult:
    family, truth, n = settings.model, settings.population, len(sample)
    if truth:
        _check_truth(family, truth)
    fit, gap, others = _fits.get((family, sample), lambda: _fit_with_rivals(family, sample))
    own = Rival.of(family, fit.top)
    rivals = sorted([own, *others], key=lambda each: each.aic)
    sizes = n, settings.samples, settings.seed

    def refitted(source: Sample | FamilyPopulation) -> Floats:
        population = FinitePopulation(fit.x) if isinstance(source, Sample) else source
        key = family, source, sizes
        return _refits.get(key, lambda: model_checks.repeated_fits(family, population, *sizes))

    errors = {
        "model": None if fit.covariance is None else np.sqrt(fit.covariance.diagonal()),
        "sandwich": sandwich_errors(fit),
    }
    notices = [NO_CURVATURE] if errors["sandwich"] is None else []
    notices += peak_notices(family, fit.x)
    quantities: dict[str, object] = {
        "n": n,
        "mle": fit.mle,
        "max_loglik": fit.top,
        "aic": own.aic,
        "aic_difference": own.aic - rivals[0].aic,
        "best_family": rivals[0].family.key,
        "ks_distance": gap.size,
    }
    repeated = {"bootstrap": refitted(sample)} | ({"real": refitted(truth)} if truth else {})
    for method, fits in repeated.items():
        errors[method], quantities[f"{method}_se_mc_error"] = _spread(fits)
    if missing := sum(settings.samples - len(each) for each in repeated.values()):
        text = f"The standard errors leave out {count(missing, 'repeated sample')} with no MLE."
        notices.append(Notice("samples_left_out", text))
    quantities |= {f"{method}_se": each for method, each in errors.items()}
    limit = _limits(family, truth) if truth else None
    if truth:
        quantities["mle_limit"] = limit
        notices += [NO_LIMIT] if limit is None else []
    return CheckResult(
        fit,
        gap,
        own,
        rivals,
        _bands(*sizes),
        errors,
        limit,
        len(repeated.get("real", ())),
        quantities=quantities,
        notices=notices,
    )


_SIMULATED = {"source": "simulated"}
PRESETS = [
    Preset("strikes_fit", "Strike lengths: an exponential fit"),
    Preset("poor_fit", "Strike lengths: a normal fit", {"family": "normal"}),
    Preset(
        "counts_fit",
        "Disasters: a Poisson fit",
        {"example": "coal_disasters", "x": "disasters", "family": "poisson"},
    ),
    Preset(
        "right_family", "Simulated: the right family", _SIMULATED | {"family": "gamma", "n": 300}
    ),
    Preset("wrong_family", "Wrong family: the SE is too large", _SIMULATED),
    Preset(
        "overconfident",
        "Wrong family: the SE is too small",
        {**_SIMULATED, "family": "normal", "true_family": "exponential", "parameter": "sigma"},
    ),
    Preset(
        "no_limit",
        "Wrong family: the MLE never settles",
        _SIMULATED | {"family": "normal", "true_family": "cauchy"},
    ),
]
VIEW = View(
    "check", "Checking a model", "Does this family fit the data?", CheckSettings, compute, PRESETS
)
