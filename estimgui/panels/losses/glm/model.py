"""Logistic and Poisson regression on several predictors."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.design import ModelDesign, colour_setting, design_of
from estimgui.model.common.predictors import at_setting, interactions_setting, reference_setting
from estimgui.model.common.rows import (
    in_example,
    require_rows,
    require_simulated_columns,
    response_column,
    rows_to_simulate,
)
from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import Choice
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ColumnsChoice,
    DataSettings,
    ModelRule,
    example_choice,
    is_simulated,
    typed_columns,
)
from estimgui.model.view import Preset, Result, View
from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.suitability import is_yes_no
from estimgui.stats.regression.generalised import (
    OUTCOME_MODELS,
    GeneralisedFit,
    OutcomeModel,
    fit_generalised,
)
from estimgui.stats.regression.noise_models import NOISE_MODELS
from estimgui.stats.sampling.draws import uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import Notice

_TRUTH = {"bernoulli": (-3.0, 0.5, 1.2), "poisson": (0.2, 0.15, 0.5)}
_SIMULATED = ("hours", "group")
_PASSES = {"hours": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], "passed": [0, 0, 0, 1, 0, 1, 0, 1, 1, 1]}


def _suits(settings: "GlmSettings", values: Floats) -> bool:
    is_allowed = bool(FAMILIES[settings.noise].allows(values).all())
    return is_allowed and is_yes_no(values) == settings.model.is_binary


class GlmSettings(DataSettings):
    model_rule = ModelRule("noise", "y", _suits, measurements="poisson", yes_no="bernoulli")
    example = example_choice("remission")
    typed = typed_columns(_PASSES)
    noise = Choice(
        "bernoulli",
        "Model",
        "Logistic regression is for an outcome with two values. Poisson regression is for counts.",
        {key: model.label for key, model in OUTCOME_MODELS.items()},
    )
    y = response_column(in_example("penguins", "sex"), last=True, prefer=_suits)
    x = ColumnsChoice(
        lambda s: _SIMULATED if is_simulated(s) else (),
        "Predictors",
        "The columns to predict it from. A column of text is a factor: its values are groups.",
        factors=True,
    )
    interactions = interactions_setting()
    n = rows_to_simulate(100, fewest=6)
    at = at_setting()
    reference = reference_setting()
    colour_by = colour_setting()
    level = level_setting(more=True)

    @property
    def model(self) -> OutcomeModel:
        return OUTCOME_MODELS[self.noise]

    def simulate(self) -> Table:
        hours, is_b = 10 * uniforms(self.seed, self.n, "x"), np.arange(self.n) % 2
        intercept, slope, shift = _TRUTH[self.noise]
        mean = self.model.mean(intercept + slope * hours + shift * is_b)
        y = self.model.quantile(uniforms(self.seed, self.n, "noise"), mean)
        name = "passed" if self.model.is_binary else "solved"
        return Table.from_columns({"hours": hours, "group": ["AB"[b] for b in is_b], name: y})


@dataclass(frozen=True)
class GlmResult(Result):
    design: ModelDesign
    fit: GeneralisedFit | None
    is_separated: bool
    point: Floats
    """The predictors' values to predict at."""
    truth: Floats | None


def predict(
    settings: GlmSettings, design: ModelDesign, fit: GeneralisedFit, values: Floats
) -> tuple[Floats, Floats]:
    """The means and their confidence limits, which are symmetric on the scale of the link."""
    columns = design.terms.matrix(values)
    eta, reach = fit.linear_predictor(columns), fit.inference.reach(columns, settings.level)
    return settings.model.mean(eta), settings.model.mean(eta + np.outer([-1, 1], reach))


_fits: Memo[GeneralisedFit | Notice | None] = Memo()
_SEPARATION = Notice(
    "separation",
    "The likelihood keeps rising as some coefficients go to infinity, so there are no estimates.",
)
_UNDEFINED_WITHOUT_A_FIT = (
    "coefficients standard_errors intervals p_values ratios ratio_intervals deviance "
    "null_deviance aic"
)


def compute(settings: GlmSettings, sample: Sample) -> GlmResult:
    require_rows(sample)
    require_simulated_columns(settings, sample, "x", "y")
    NOISE_MODELS[settings.noise].require(sample["y"], sample.name("y"), sample.rows)
    design = design_of(settings, sample)
    outcome = _fits.get(
        (design, settings.noise),
        lambda: fit_generalised(settings.model, design.columns, sample["y"], design.terms.names),
    )
    fit, point = outcome if isinstance(outcome, GeneralisedFit) else None, design.point(settings.at)
    found: dict[str, object] = {
        "n": len(sample),
        "terms": ["intercept", *design.term_ids(design.terms.names)],
        **dict.fromkeys(_UNDEFINED_WITHOUT_A_FIT.split()),
        **dict.fromkeys(["prediction", "mean_interval"] if settings.at else []),
    }
    notices = design.notices(point)
    if isinstance(outcome, GeneralisedFit):
        found |= _estimates(settings, design, outcome)
        if not np.isfinite(np.asarray(found["ratio_intervals"])).all():
            text = "A ratio or its interval is too large to compute. Use other units for x."
            notices.append(Notice("huge_ratio", text))
        if settings.at:
            mean, limits = predict(settings, design, outcome, point[None])
            found |= {"prediction": float(mean[0]), "mean_interval": limits[:, 0]}
    else:
        notices.append(outcome or _SEPARATION)
    truth = None
    if is_simulated(settings) and not (settings.reference or settings.interactions):
        found["true_coefficients"] = truth = np.array(_TRUTH[settings.noise])
    return GlmResult(design, fit, outcome is None, point, truth, quantities=found, notices=notices)


def _estimates(
    settings: GlmSettings, design: ModelDesign, fit: GeneralisedFit
) -> dict[str, object]:
    inference, intervals = fit.inference, fit.inference.intervals(settings.level)
    with np.errstate(over="ignore"):
        found: dict[str, object] = {
            "coefficients": inference.coefficients,
            "standard_errors": inference.standard_errors,
            "intervals": intervals,
            "p_values": inference.p_values,
            "ratios": np.exp(inference.coefficients),
            "ratio_intervals": np.exp(intervals),
            "deviance": fit.deviance,
            "null_deviance": fit.null_deviance,
            "aic": fit.aic,
        }
    if design.interaction_terms:
        found["interaction_p"] = inference.joint_p_value(design.interaction_terms)
    if not settings.model.is_binary and fit.dispersion is not None:
        found["dispersion"] = fit.dispersion
    return found


_PENGUINS = {"source": "example", "example": "penguins", "x": ("body_mass_g", "species")}
_SEPARATED = {**_PASSES, "passed": [0] * 5 + [1] * 5}
_STRIKES = {"source": "example", "example": "strikes", "noise": "poisson", "y": "duration"}
PRESETS = [
    Preset("logistic_groups", "Logistic: two groups of students"),
    Preset("poisson_groups", "Poisson: problems solved", {"noise": "poisson"}),
    Preset("glm_remission", "Real data: cancer remission", {"source": "example"}),
    Preset("glm_penguins", "Real data: the sex of a penguin", _PENGUINS),
    Preset(
        "separation", "Separation: no estimate exists", {"source": "typed", "typed": _SEPARATED}
    ),
    Preset("overdispersion", "Counts that vary too much", _STRIKES),
]
VIEW = View(
    "glm",
    "Logistic and Poisson",
    "How do the predictors change the odds or the rate?",
    GlmSettings,
    compute,
    PRESETS,
)
