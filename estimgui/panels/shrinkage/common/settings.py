"""The settings that the views share: the data, the prior and its two linked strengths."""

import math

import numpy as np

from estimgui.model.common.rows import in_example, response_column
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import AutoNumber, Choice, Integer, Number, Scale, Toggle
from estimgui.model.sources import ORIGIN, ColumnsChoice, DataSettings, example_choice, is_simulated
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.coefficient_priors import SLOPE_PRIORS, SlopePrior
from estimgui.stats.sampling.draws import normal_samples, normals
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

MOST_PREDICTORS = 100
_REAL_SLOPES = (3.0, -2.0, 1.5)
NOISE_SD = 2.0
SMALLEST, LARGEST = 1e-60, 1e60


class ShrinkageSettings(DataSettings):
    """Of `scale` and `penalty`, the one set last holds and the other follows from it."""

    y = response_column(in_example("longley", "employed"), last=True)
    prior = Choice(
        "normal",
        "Prior on the slopes",
        "What you believe about each slope before the data.",
        {key: prior.label for key, prior in SLOPE_PRIORS.items()},
    )
    scale = AutoNumber(
        None,
        lambda s: s.slope_prior.scale_label,
        "How far from zero you expect a slope to be. It sets λ.",
        Scale((0.02, 20), (SMALLEST, LARGEST), log=True),
        when=lambda s: s.slope_prior.shrinks,
        follows=("penalty", "y", "standardize", *ORIGIN),
    )
    penalty = AutoNumber(
        None,
        "Penalty λ",
        "A larger λ shrinks the slopes more. It sets the scale of the prior.",
        Scale((0.01, 10_000), (SMALLEST**2, LARGEST**2), log=True),
        when=lambda s: s.slope_prior.shrinks,
        follows=("scale", "y", "standardize", *ORIGIN),
    )
    sigma = AutoNumber(
        lambda s: NOISE_SD if is_simulated(s) else None,
        "Noise SD σ",
        "The SD of y around its true mean. It is treated as known.",
        Scale((0.2, 10), (SMALLEST, LARGEST), log=True),
        more=lambda s: isinstance(s, _ManyPredictors) or not is_simulated(s),
        follows=("y", *ORIGIN),
    )
    n = sample_size_setting(
        20,
        Scale((5, 500), (2, 20_000), log=True),
        when=is_simulated,
    )
    correlation = Number(
        0.5,
        "Predictor correlation",
        "The correlation between any two predictors.",
        Scale((0, 0.99), (0, 1)),
        when=is_simulated,
        more=lambda s: isinstance(s, _ManyPredictors),
    )
    standardize = Toggle(
        lambda s: not is_simulated(s),
        "Standardise predictors",
        "Put the prior on the change in y per SD of each predictor, so that units do not matter.",
        more=True,
        follows=ORIGIN,
    )

    @property
    def slope_prior(self) -> SlopePrior:
        return SLOPE_PRIORS[self.prior]

    def validate(self) -> None:
        if self.scale is not None and self.penalty is not None:
            raise InputError(
                f"The scale {self.scale:g} already fixes the penalty; set only one of the two."
            )

    def true_slopes(self) -> Floats:
        raise NotImplementedError

    def simulate(self) -> Table:
        slopes = self.true_slopes()
        common = math.sqrt(self.correlation) * normals(self.seed, self.n, "common")
        own = normal_samples(self.seed, range(len(slopes)), self.n, "own")
        x = common + math.sqrt(1 - self.correlation) * own
        y = slopes @ x + (self.sigma or NOISE_SD) * normals(self.seed, self.n, "noise")
        return Table.from_columns({f"x{j + 1}": row for j, row in enumerate(x)} | {"y": y})


class _ManyPredictors(DataSettings):
    example = example_choice("longley")
    x = ColumnsChoice(
        (), "Predictors", "The columns to predict from.", take=MOST_PREDICTORS, most=MOST_PREDICTORS
    )


class ManyPredictorSettings(ShrinkageSettings, _ManyPredictors):
    predictors = Integer(
        8,
        "Predictors",
        "The first three have true slopes 3, −2 and 1.5. The others have true slopes of 0.",
        Scale((1, 20), (1, MOST_PREDICTORS)),
        when=is_simulated,
    )

    def true_slopes(self) -> Floats:
        return np.pad(_REAL_SLOPES, (0, self.predictors))[: self.predictors]
