"""The settings that the views share: the model, the data, the prior."""

from collections.abc import Callable
from dataclasses import replace

from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import AutoNumber, Choice, Integer, Number, Scale, Toggle
from estimgui.model.settings import Settings
from estimgui.model.sources import (
    ORIGIN,
    ColumnChoice,
    DataSettings,
    ModelRule,
    example_choice,
    source_choice,
    typed_columns,
)
from estimgui.panels.bayes.common.wording import LOCATION, SHAPE, SPREAD, WORDINGS, ConjugateWording
from estimgui.stats.bayesian.conjugate import CONJUGATES, Conjugate
from estimgui.stats.families.suitability import family_suits
from estimgui.text.sentences import capitalized

MOST_TRIALS = 1_000_000
DATA_ORIGIN = ("model", *ORIGIN, "x")
"""What a setting in the data's own units follows."""
MODEL_RULE = ModelRule(
    "model",
    column="x",
    suits=lambda s, values: family_suits(s.kind.family, values),
    yes_no="beta_binomial",
    counts="gamma_poisson",
    measurements="normal_unknown_sigma",
    implied=tuple((key, "normal_normal") for key in ("sigma", "prior_mean", "prior_sd")),
)


def interval_level_setting() -> Number:
    return level_setting(more=True, label="Interval level", limits=(0.01, 0.999))


def zoom_toggle() -> Toggle:
    return Toggle(False, "Zoom in", "Show only where the posterior lies.", control=False)


def without_data(
    value: Callable[[ConjugateWording], float],
) -> Callable[["SourceSettings"], float | None]:
    """A default from the worked example, which gives way to one that suits a table."""
    return lambda s: None if s.has_table else value(s.wording)


class ModelSettings(Settings):
    model = Choice(
        "beta_binomial",
        "Model",
        "The kind of data, and the prior that goes with it.",
        {key: model.label for key, model in CONJUGATES.items()},
    )

    @property
    def kind(self) -> type[Conjugate]:
        return CONJUGATES[self.model]

    @property
    def wording(self) -> ConjugateWording:
        return WORDINGS[self.model]


class SourceSettings(DataSettings, ModelSettings):
    model_rule = MODEL_RULE
    estimated_sigma_label = "True SD σ"

    source = source_choice(simulated="Totals")
    example = example_choice(lambda s: s.wording.example, follows=["model"])
    typed = typed_columns(lambda s: {"x": s.wording.typed})
    x = ColumnChoice(
        "",
        "Observations",
        "The column of yes/no outcomes, counts or measurements.",
        last=True,
        prefer=lambda s, values: bool(s.kind.family.allows(values).all()),
        follows=("model", *ORIGIN),
    )
    sigma = AutoNumber(
        without_data(lambda _: 1.0),
        lambda s: s.estimated_sigma_label if s.kind.estimates_sigma else "Known SD σ",
        "The standard deviation of one observation.",
        SPREAD,
        when=lambda s: s.kind.needs_sigma and not (s.kind.estimates_sigma and s.has_table),
        follows=DATA_ORIGIN,
    )
    prior_from_data = Toggle(
        False,
        "Place the prior near the data",
        "Fills in the prior settings that you have not set. This uses the data twice.",
        when=lambda s: s.has_table and s.prior_has_units,
    )
    level = interval_level_setting()

    @property
    def has_table(self) -> bool:
        return self.source != "simulated"

    @property
    def has_prior_settings(self) -> bool:
        return bool(self.wording.prior_keys)

    @property
    def prior_has_units(self) -> bool:
        """Whether a default prior would have to look at a table to find its place."""
        return self.kind.needs_sigma and self.has_prior_settings


class PriorSettings(ModelSettings):
    smallest_shape = SHAPE.bounds[0]

    prior_a = Number(
        lambda s: s.wording.prior[0] if s.takes("prior_a") else 1,
        lambda s: f"Prior {s.wording.prior_names[0]}",
        "Acts like successes or events seen before the data. Raising it moves the prior right.",
        lambda s: s.prior_scale(0) if s.takes("prior_a") else SHAPE,
        when=lambda s: s.takes("prior_a"),
        follows=("model",),
    )
    prior_b = Number(
        lambda s: s.wording.prior[1] if s.takes("prior_b") else 1,
        lambda s: f"Prior {s.wording.prior_names[1]}",
        "Acts like failures or periods seen before the data. Raising it moves the prior left.",
        lambda s: s.prior_scale(1) if s.takes("prior_b") else SHAPE,
        when=lambda s: s.takes("prior_b"),
        follows=("model",),
    )
    prior_mean = AutoNumber(
        without_data(lambda wording: wording.prior[0]),
        "Prior mean",
        "Your best guess before the data.",
        LOCATION,
        when=lambda s: s.takes("prior_mean"),
        follows=DATA_ORIGIN,
    )
    prior_sd = AutoNumber(
        without_data(lambda wording: wording.prior[1]),
        "Prior SD",
        "How uncertain your guess is, as a standard deviation.",
        SPREAD,
        when=lambda s: s.takes("prior_sd"),
        follows=DATA_ORIGIN,
    )

    def takes(self, key: str) -> bool:
        return key in self.wording.prior_keys

    def prior_scale(self, index: int) -> Scale:
        scale = self.wording.prior_scales[index]
        return replace(scale, limits=(self.smallest_shape, 1e6)) if scale is SHAPE else scale


def _is_total(key: str) -> Callable[["TotalsSettings"], bool]:
    return lambda s: not s.has_table and s.wording.total_key == key


def _events_scale(settings: "TotalsSettings") -> Scale:
    if settings.trials:
        return Scale((0, 10 * settings.trials), (0, 1e9))
    return Scale((0, 1), (0, 0), why="there are no periods; raise trials")


class TotalsSettings(SourceSettings):
    """With no table, the data are just their number and their total."""

    estimated_sigma_label = "Sample SD s"

    trials = Integer(
        10,
        lambda s: f"{capitalized(s.wording.unit)}s n",
        "How many observations there are. With none, the posterior is the prior.",
        Scale((0, 100), (0, MOST_TRIALS)),
        when=lambda s: not s.has_table,
    )
    successes = Integer(
        lambda s: round(0.7 * s.trials),
        "Successes",
        "How many of the trials succeeded.",
        lambda s: Scale((0, max(1, s.trials)), (0, s.trials), why="the number of trials"),
        when=_is_total("successes"),
        follows=("model",),
    )
    events = Integer(
        lambda s: 3 * s.trials,
        "Total events",
        "The total count over all the periods.",
        _events_scale,
        when=_is_total("events"),
        follows=("model",),
    )
    sample_mean = Number(
        1.4, "Sample mean", "The average of the values.", LOCATION, when=_is_total("sample_mean")
    )

    def reseed_label(self) -> str | None:
        return None


class UpdateSettings(TotalsSettings, PriorSettings, SourceSettings):
    """A prior and the data to update it with."""
