"""What each conjugate model is called on screen, and the worked example that it opens on."""

from dataclasses import dataclass, replace

from estimgui.model.fields import Scale

PriorParameters = tuple[float, float]
TINY, HUGE = 1e-50, 1e50
SHAPE = Scale((0.25, 100), (0.01, 1e6), log=True)
RATE = Scale((0.05, 50), (1e-6, 1e6), log=True)
LOCATION = Scale((-5, 5), (-HUGE, HUGE))
SPREAD = Scale((0.1, 10), (TINY, HUGE), log=True)


@dataclass(frozen=True)
class ConjugateWording:
    symbol: str
    axis: str
    unit: str
    """One observation."""
    outcome: str
    """The axis label for what the next m observations come to."""
    theta: Scale
    prior_keys: tuple[str, ...]
    """Empty where the prior has nothing to set."""
    prior_names: tuple[str, str]
    prior_scales: tuple[Scale, Scale]
    prior: PriorParameters
    rivals: tuple[PriorParameters, PriorParameters]
    total_key: str
    truth: float
    question_range: PriorParameters
    drawing_range: PriorParameters
    example: str
    typed: tuple[float, ...]


WORDINGS = {
    "beta_binomial": ConjugateWording(
        symbol="p",
        axis="Probability of success p",
        unit="trial",
        outcome="Successes in {m:future trial}",
        theta=Scale((0, 1)),
        prior_keys=("prior_a", "prior_b"),
        prior_names=("a", "b"),
        prior_scales=(SHAPE, SHAPE),
        prior=(2, 2),
        rivals=((4, 16), (18, 3)),
        total_key="successes",
        truth=0.7,
        question_range=(0.5, 0.8),
        drawing_range=(0, 1),
        example="remission",
        typed=(1, 0, 1, 1, 1, 0, 1, 1, 0, 1),
    ),
    "gamma_poisson": ConjugateWording(
        symbol="λ",
        axis="Rate λ",
        unit="period",
        outcome="Events in {m:future period}",
        theta=Scale((0, 10), (0, 1e9)),
        prior_keys=("prior_a", "prior_b"),
        prior_names=("shape", "rate"),
        prior_scales=(SHAPE, RATE),
        prior=(2, 1),
        rivals=((8, 8), (30, 6)),
        total_key="events",
        truth=3,
        question_range=(2.5, 3.5),
        drawing_range=(0, 8),
        example="coal_disasters",
        typed=(0, 1, 0, 2, 1, 0, 3, 1),
    ),
    "normal_normal": ConjugateWording(
        symbol="μ",
        axis="Mean μ",
        unit="value",
        outcome="Mean of {m:future value}",
        theta=LOCATION,
        prior_keys=("prior_mean", "prior_sd"),
        prior_names=("mean", "SD"),
        prior_scales=(LOCATION, SPREAD),
        prior=(0, 2),
        rivals=((-2, 0.5), (3, 0.5)),
        total_key="sample_mean",
        truth=1.5,
        question_range=(1, 1.8),
        drawing_range=(-4, 4),
        example="mice",
        typed=(1.2, 0.7, 2.1, 1.6),
    ),
}
WORDINGS["normal_unknown_sigma"] = replace(WORDINGS["normal_normal"], prior_keys=())
COIN = replace(WORDINGS["beta_binomial"], axis="Probability of success (heads) p")
"""For totals, whose worked examples are tosses of a coin."""
