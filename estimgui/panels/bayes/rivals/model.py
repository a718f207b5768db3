"""Up to three priors meet the same data."""

from dataclasses import dataclass, replace

from estimgui.model.fields import AutoVector, Choice, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import NO_DATA, Study, study_of
from estimgui.panels.bayes.common.settings import AFRESH, UpdateSettings, zoom_toggle

RIVAL_KEYS = ("second_prior", "third_prior")


def _scales(settings: "RivalSettings", label: str) -> list[Scale]:
    pairs = zip(settings.words.prior_scales, settings.words.prior_names, strict=True)
    return [replace(scale, label=f"{label}: {name}") for scale, name in pairs]


def _rival(index: int, label: str) -> AutoVector:
    return AutoVector(
        lambda s: None if s.has_table and s.kind.needs_sigma else s.words.rivals[index],
        label,
        "Someone else's belief before the data.",
        lambda s: _scales(s, label),
        when=lambda s: int(s.priors) > index + 1,
        more=True,
        follows=AFRESH,
    )


class RivalSettings(UpdateSettings):
    priors = Choice("3", "Priors", "How many to compare.", {"2": "Two", "3": "Three"})
    second_prior = _rival(0, "Second prior")
    third_prior = _rival(1, "Third prior")
    zoom = zoom_toggle()


@dataclass(frozen=True)
class RivalResult(Result):
    studies: list[Study]
    gap_before: float
    gap_after: float


def compute(settings: RivalSettings, sample: Sample) -> RivalResult:
    first = study_of(settings, sample)
    evidence, studies = first.evidence, [first]
    for index, key in enumerate(RIVAL_KEYS[: int(settings.priors) - 1]):
        pair = settings.values()[key] or evidence.suited(settings.words.rivals[index])
        studies.append(replace(first, prior=evidence.model.prior_family(*pair)))
    before = [study.prior.mean for study in studies]
    after = [study.posterior.mean for study in studies]
    gaps = max(before) - min(before), max(after) - min(after)
    quantities = {
        "prior_means": before,
        "posterior_means": after,
        "credible_intervals": [study.posterior.central(settings.level) for study in studies],
        "prior_weights": [study.prior_weight for study in studies],
        "mle": evidence.mle,
        "gap_before": gaps[0],
        "gap_after": gaps[1],
    }
    notices = [*([] if evidence.n else [NO_DATA]), *first.notices]
    return RivalResult(studies, *gaps, quantities=quantities, notices=notices)


PRESETS = [
    Preset("three-opinions", "Three opinions, 10 tosses"),
    Preset("agreement", "The same three, 1,000 tosses", {"trials": 1000, "successes": 700}),
    Preset(
        "vague-priors",
        "Three ways to know little",
        {"second_prior": (1, 1), "third_prior": (0.5, 0.5)},
    ),
    Preset("rival-rates", "Three opinions of a rate", {"model": "gamma_poisson"}),
]
VIEW = View(
    "rivals",
    "Rival priors",
    "Do people who start apart come to agree?",
    RivalSettings,
    compute,
    PRESETS,
)
