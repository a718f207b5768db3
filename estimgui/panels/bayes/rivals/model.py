"""Up to three priors are updated with the same data."""

from dataclasses import dataclass, replace

from estimgui.model.fields import AutoVector, Choice, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import NO_DATA, PRIOR_FROM_DATA, BayesianUpdate, update_of
from estimgui.panels.bayes.common.settings import (
    DATA_ORIGIN,
    MODEL_RULE,
    UpdateSettings,
    zoom_toggle,
)
from estimgui.text.messages import InputError

RIVAL_KEYS = ("second_prior", "third_prior")


def _scales(settings: "RivalSettings", label: str) -> list[Scale]:
    pairs = zip(settings.wording.prior_scales, settings.wording.prior_names, strict=True)
    return [replace(scale, label=f"{label}: {name}") for scale, name in pairs]


def _rival(index: int, label: str) -> AutoVector:
    return AutoVector(
        lambda s: None if s.has_table and s.kind.needs_sigma else s.wording.rivals[index],
        label,
        "Another prior for the same data.",
        lambda s: _scales(s, label),
        when=lambda s: s.has_prior_settings and int(s.priors) > index + 1,
        more=lambda s: not (s.has_table and s.kind.needs_sigma),
        follows=DATA_ORIGIN,
    )


class RivalSettings(UpdateSettings):
    # The model with unknown σ has only one prior, so it has none to compare.
    model_rule = replace(MODEL_RULE, measurements="normal_normal")

    priors = Choice("3", "Priors", "How many to compare.", {"2": "Two", "3": "Three"})
    second_prior = _rival(0, "Second prior")
    third_prior = _rival(1, "Third prior")
    zoom = zoom_toggle()


@dataclass(frozen=True)
class RivalResult(Result):
    updates: list[BayesianUpdate]
    gap_before: float
    gap_after: float


def compute(settings: RivalSettings, sample: Sample) -> RivalResult:
    if not settings.has_prior_settings:
        raise InputError(
            "The model with σ unknown has only one prior; to compare priors, choose the model "
            "“Normal, σ known”."
        )
    first = update_of(settings, sample)
    keys = RIVAL_KEYS[: int(settings.priors) - 1]
    from_data = settings.has_table and any(settings.values()[key] is None for key in keys)
    if not first.has_proper_prior or (
        from_data and settings.kind.needs_sigma and not settings.prior_from_data
    ):
        raise InputError(
            "Each prior needs a mean and an SD in the units of your data; set them, or turn on "
            "“Place the prior near the data” (prior_from_data)."
        )
    observed, updates = first.observed, [first]
    for index, key in enumerate(keys):
        pair = settings.values()[key] or observed.suited(settings.wording.rivals[index])
        updates.append(replace(first, prior=observed.model.prior_family(*pair)))
    before = [update.prior.mean for update in updates]
    after = [update.posterior.mean for update in updates]
    gaps = max(before) - min(before), max(after) - min(after)
    quantities = {
        "prior_means": before,
        "posterior_means": after,
        "credible_intervals": [update.posterior.central(settings.level) for update in updates],
        "prior_weights": [update.prior_weight for update in updates],
        "mle": observed.mle,
        "gap_before": gaps[0],
        "gap_after": gaps[1],
    }
    notices = [*([] if observed.n else [NO_DATA]), *first.notices]
    if from_data and settings.kind.needs_sigma and PRIOR_FROM_DATA not in notices:
        notices.append(PRIOR_FROM_DATA)
    return RivalResult(updates, *gaps, quantities=quantities, notices=notices)


PRESETS = [
    Preset("three-opinions", "Three priors, 10 tosses"),
    Preset("agreement", "The same three, 1,000 tosses", {"trials": 1000, "successes": 700}),
    Preset(
        "vague-priors",
        "Three weak priors",
        {"second_prior": (1, 1), "third_prior": (0.5, 0.5)},
    ),
    Preset("rival-rates", "Three priors for a rate", {"model": "gamma_poisson"}),
]
VIEW = View(
    "rivals",
    "Prior sensitivity",
    "How much does the choice of prior matter?",
    RivalSettings,
    compute,
    PRESETS,
)
