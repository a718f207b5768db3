"""The penalty that cross-validation chooses, and the error of letting test data choose it."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import require_simulated_columns
from estimgui.model.fields import AutoNumber, Choice, Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN, is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.shrinkage.common.settings import (
    LARGEST,
    NOISE_SD,
    SMALLEST,
    ManyPredictorSettings,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.coefficient_priors import SLOPE_PRIORS
from estimgui.stats.regression.cross_validation import CrossValidation, best_place
from estimgui.stats.regression.design import require_workable
from estimgui.stats.regression.penalised import PenalisedProblem, penalised_problem
from estimgui.stats.sampling.draws import uniforms
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

_CANDIDATES = 80
_FEWEST_ROWS = 4


class ChoosePenaltySettings(ManyPredictorSettings):
    prior = Choice(
        "normal",
        "Prior on the slopes",
        "It decides the kind of penalty.",
        {key: prior.label for key, prior in SLOPE_PRIORS.items() if prior.shrinks},
    )
    scale = AutoNumber(
        None, "Prior scale", "Not used here.", Scale((SMALLEST, LARGEST)), when=lambda s: False
    )
    penalty = AutoNumber(
        None,
        "Penalty λ",
        "Until you set it, it is the λ with the lowest cross-validation error.",
        Scale((0.01, 10_000), (SMALLEST**2, LARGEST**2), log=True),
        follows=("prior", "y", "standardize", *ORIGIN),
    )
    folds = Integer(
        5,
        "Folds",
        "Into how many parts the rows are split. With one fold for each row, it is leave-one-out.",
        Scale((2, 20), (2, 200)),
    )

    def reseed_label(self) -> str | None:
        return "New sample" if is_simulated(self) else "New folds"


@dataclass(frozen=True, eq=False)
class Validation:
    """Errors are mean squared errors, with a column for each of `penalties`."""

    problem: PenalisedProblem
    split: CrossValidation
    penalties: Floats
    by_fold: Floats
    errors: Floats
    best: int
    nested_error: float
    test_chosen_error: float


@dataclass(frozen=True)
class ChoosePenaltyResult(Result):
    validation: Validation
    penalty: float
    error: float
    training_errors: Floats
    true_errors: Floats | None


_validations: Memo[Validation] = Memo()


def _validate(settings: ChoosePenaltySettings, sample: Sample) -> Validation:
    x, y, n, prior = sample.matrix("x"), sample["y"], len(sample), settings.slope_prior
    table = np.column_stack([x, y])
    sizes = np.abs(table).max(axis=0).tolist()
    for name, size in zip((*sample.names("x"), sample.name("y")), sizes, strict=True):
        require_workable(name, size, degree=1)
    problem = penalised_problem(x, y, settings.standardize)
    low, high = 2 * np.log10(prior.penalty_span(problem))
    penalties = np.logspace(math.floor(low) / 2, math.ceil(high) / 2, _CANDIDATES)
    order = np.argsort(uniforms(settings.seed, n, "folds"))
    split = CrossValidation(table[order], settings.folds, settings.standardize, prior, penalties)
    sums = split.sums
    return Validation(
        problem,
        split,
        penalties,
        sums / split.sizes[:, None],
        sums.sum(axis=0) / n,
        int(best_place(sums.sum(axis=0))),
        float(sums[np.arange(split.folds), split.nested_choices].sum() / n),
        float(sums.min(axis=1).sum() / n),
    )


def _true_errors(settings: ChoosePenaltySettings, coefficients: Floats) -> Floats:
    """The exact mean squared error on new rows, whose predictors have mean 0 and SD 1."""
    misses, shared = coefficients[:, 1:] - settings.true_slopes(), settings.correlation
    slopes = (1 - shared) * np.sum(misses**2, axis=1) + shared * misses.sum(axis=1) ** 2
    return np.asarray((settings.sigma or NOISE_SD) ** 2 + coefficients[:, 0] ** 2 + slopes)


def compute(settings: ChoosePenaltySettings, sample: Sample) -> ChoosePenaltyResult:
    n, prior = len(sample), settings.slope_prior
    if n < _FEWEST_ROWS:
        raise InputError(
            f"Cross-validation needs at least {_FEWEST_ROWS} rows, not {count(n, 'row')}; add more."
        )
    require_simulated_columns(settings, sample, "x", "y")
    key = (sample, settings.prior, settings.folds, settings.standardize, settings.seed)
    found = _validations.get(key, lambda: _validate(settings, sample))
    best = float(found.penalties[found.best])
    penalty = best if settings.penalty is None else settings.penalty
    error = float(found.errors[found.best]) if penalty == best else found.split.error(penalty)
    slopes = prior.solve(found.problem, np.append(found.penalties, penalty))
    coefficients, training = found.problem.coefficients(slopes), found.problem.rss(slopes) / n
    quantities = {
        "penalty": penalty,
        "cv_error": error,
        "training_error": training[-1],
        "coefficients": coefficients[-1],
        "best_penalty": best,
        "best_cv_error": found.errors[found.best],
        "nested_cv_error": found.nested_error,
        "test_chosen_error": found.test_chosen_error,
        "folds": found.split.folds,
    }
    true = None
    if is_simulated(settings):
        errors = _true_errors(settings, coefficients)
        true, quantities["true_error"] = errors[:-1], errors[-1]
    notices = []
    if settings.folds > n:
        text = f"There are only {n} rows, so each row is its own fold."
        notices.append(Notice("leave_one_out", text))
    return ChoosePenaltyResult(
        found, penalty, error, training[:-1], true, quantities=quantities, notices=notices
    )


PRESETS = [
    Preset("choose_ridge", "Ridge: five folds"),
    Preset(
        "choose_lasso", "Lasso: twenty predictors", {"prior": "laplace", "predictors": 20, "n": 40}
    ),
    Preset("small_test_sets", "Test sets of one row", {"folds": 20}),
    Preset("choose_many_rows", "Many rows", {"n": 500}),
    Preset("choose_longley", "Real data: Longley's economy", {"source": "example"}),
]
VIEW = View(
    "choose",
    "Choosing the penalty",
    "Which penalty predicts new data best?",
    ChoosePenaltySettings,
    compute,
    PRESETS,
)
