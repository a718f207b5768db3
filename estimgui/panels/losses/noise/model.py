"""A noise model, the loss that it implies and the fit that it gives."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from estimgui.model.common.rows import STUDY_HOURS
from estimgui.model.fields import AutoNumber, Choice, Scale, Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.sources import ORIGIN, ColumnChoice, ModelRule, example_choice, typed_columns
from estimgui.model.view import PartlyDefinedError, Preset, Result, View
from estimgui.panels.losses.common.compute import coefficients, fitted, require_usable_rows
from estimgui.panels.losses.common.settings import (
    LossesSettings,
    add_outliers,
    measurements,
    outliers_setting,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.suitability import family_suits
from estimgui.stats.regression.least_squares import Line
from estimgui.stats.regression.noise_models import NOISE_MODELS, NoiseFit, NoiseModel
from estimgui.stats.sampling.draws import uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.text.sentences import capitalized


def _yes_or_no(x: Floats, seed: int) -> Floats:
    return (uniforms(seed, len(x), "noise") < expit(0.7 * (x - 5))).astype(float)


def _counts(x: Floats, seed: int) -> Floats:
    """Poisson quantiles with a rate for each row: how many partial sums lie below the draw."""
    draws, rates = uniforms(seed, len(x), "noise"), np.exp(0.25 * x)
    chances = FAMILIES["poisson"].log_density(np.arange(50.0), [rates[:, None]])
    counts: Floats = (np.exp(chances).cumsum(axis=1) < draws[:, None]).sum(axis=1, dtype=float)
    return counts


_SIMULATED = {"bernoulli": _yes_or_no, "poisson": _counts}
_EXAMPLES = {"bernoulli": "remission", "poisson": "coal_disasters"}
_TYPED = {
    "bernoulli": {"hours": [1, 2, 3, 4, 5, 6], "passed": [0, 0, 1, 0, 1, 1]},
    "poisson": {"week": [1, 2, 3, 4, 5, 6], "cases": [1, 0, 3, 4, 9, 12]},
}


class AutoInteger(AutoNumber):
    whole = True


class NoiseFirst(Settings):
    """Inherited last, it puts its control above those for the data."""

    noise = Choice(
        "normal",
        "Noise model",
        "The distribution of y around its prediction.",
        {
            key: f"{capitalized(model.family.label)}: {model.loss_name}"
            for key, model in NOISE_MODELS.items()
        },
    )


class NoiseSettings(LossesSettings, NoiseFirst):
    model_rule = ModelRule(
        "noise",
        column="y",
        suits=lambda s, values: family_suits(s.model.family, values),
        yes_no="bernoulli",
        counts="poisson",
        measurements="normal",
    )
    # These suit the noise model that is chosen when the source is, and then stay, so that two
    # models can be compared on the same rows.
    example = example_choice(lambda s: _EXAMPLES.get(s.noise, "law_schools"), ["source"])
    typed = typed_columns(lambda s: _TYPED.get(s.noise, STUDY_HOURS), ["source"])
    y = ColumnChoice(
        "",
        "Outcome",
        "The column to predict.",
        last=True,
        prefer=lambda s, values: bool(s.model.family.allows(values).all()),
    )
    outliers = outliers_setting(
        0,
        when=lambda s: s.source == "simulated" and not s.model.family.discrete,
    )
    point = AutoInteger(
        None,
        "Point to inspect",
        "The point that the two small charts are about. At first, the one with the largest loss.",
        Scale((1, 30), (1, 1_000_000)),
        follows=(*ORIGIN, "seed"),
    )
    compare = Toggle(
        True,
        "Show least squares",
        "Also draw the straight line of least squared error.",
        when=lambda s: s.noise != "normal",
    )

    @property
    def model(self) -> NoiseModel:
        return NOISE_MODELS[self.noise]

    def simulate(self) -> Table:
        x = 10 * uniforms(self.seed, self.n, "x")
        y = _SIMULATED.get(self.noise, measurements)(x, self.seed)
        if not self.model.family.discrete:
            y = add_outliers(x, y, self.outliers)
        return Table.from_columns({"x": x, "y": y})


@dataclass(frozen=True)
class NoiseResult(Result):
    fit: NoiseFit
    least_squares: Line | None
    suits: bool = True
    """Whether the noise model could have produced these outcomes."""
    slope_without_leverage_point: float | None = None


_refits: Memo[float | None] = Memo(2)


def _slope_without_leverage_point(model: NoiseModel, sample: Sample) -> float | None:
    """None unless one x lies further from the others than they do from each other."""
    x, y = sample["x"], sample["y"]
    if len(x) < 4:
        return None
    others = np.arange(len(x)) != np.abs(x - np.median(x)).argmax()
    if np.ptp(x) <= 2 * np.ptp(x[others]):
        return None
    refit = model.fit(x[others], y[others], (sample.name("x"), sample.name("y")))
    is_tied = any(notice.id == "tied_lines" for notice in refit.notices)
    return None if refit.line is None or is_tied else refit.line.slope


def compute(settings: NoiseSettings, sample: Sample) -> NoiseResult:
    require_usable_rows(sample)
    least_squares = fitted("normal", sample).line
    try:
        settings.model.require(sample["y"], sample.name("y"), sample.rows)
    except InputError as error:
        points_only = NoiseResult(NoiseFit(None), least_squares, suits=False, quantities={})
        raise PartlyDefinedError(str(error), points_only) from None
    fit = fitted(settings.noise, sample)
    quantities: dict[str, object] = {
        "coefficients": coefficients(fit.line),
        "slope": fit.line.slope if fit.line else None,
        "mean_loss": fit.mean_loss,
        "max_loglik": fit.max_loglik,
        "least_squares_coefficients": coefficients(least_squares),
    }
    if settings.model.spread:
        quantities["spread"] = fit.spread
    without = _refits.get(
        (settings.noise, sample), lambda: _slope_without_leverage_point(settings.model, sample)
    )
    return NoiseResult(
        fit, least_squares, True, without, quantities=quantities, notices=fit.notices
    )


_SEPARABLE = {"hours": [1, 2, 3, 4, 5, 6], "passed": [0, 0, 0, 1, 1, 1]}
PRESETS = [
    Preset("normal", "Normal noise"),
    Preset("normal_outliers", "Normal noise, with outliers", {"outliers": 4}),
    Preset("laplace", "Laplace noise, with outliers", {"noise": "laplace", "outliers": 4}),
    Preset("bernoulli", "Yes or no", {"noise": "bernoulli", "n": 40}),
    Preset("poisson", "Counts", {"noise": "poisson"}),
    Preset("remission", "Who went into remission?", {"noise": "bernoulli", "source": "example"}),
    Preset("coal", "Coal-mine disasters", {"noise": "poisson", "source": "example"}),
    Preset(
        "separable",
        "Separable classes",
        {"noise": "bernoulli", "source": "typed", "typed": _SEPARABLE},
    ),
]
VIEW = View(
    "noise",
    "Loss functions",
    "Where does a loss function come from?",
    NoiseSettings,
    compute,
    PRESETS,
)
