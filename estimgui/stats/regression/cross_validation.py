"""Choosing a penalty by cross-validation. Centring and scaling see only the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.progress import report
from estimgui.stats.regression.coefficient_priors import SlopePrior
from estimgui.stats.regression.penalised import PenalisedProblem, penalised_problem

INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    training: PenalisedProblem
    test_rows: Ints
    test_root: Floats
    """R of the QR of the test rows [x, y], centred as the training rows were."""

    def squared_errors(self, prior: SlopePrior, penalties: Floats) -> Floats:
        """Summed over the test rows, for each λ."""
        slopes = prior.solve(self.training, penalties) / self.training.units
        misfit = slopes @ self.test_root[:, :-1].T - self.test_root[:, -1]
        return np.asarray(np.sum(misfit**2, axis=1))


def make_folds(x: Floats, y: Floats, order: Ints, folds: int, standardize: bool) -> list[Fold]:
    """The rows in `order` are dealt to the folds in turn."""
    made = []
    for fold in range(min(folds, len(order))):
        test, rest = order[fold::folds], np.delete(order, np.s_[fold::folds])
        training = penalised_problem(x[rest], y[rest], standardize)
        centred = np.column_stack([x[test] - training.x_means, y[test] - training.y_mean])
        made.append(Fold(training, test, np.asarray(np.linalg.qr(centred, mode="r"))))
    return made


def fold_errors(folds: Sequence[Fold], prior: SlopePrior, penalties: Floats) -> Floats:
    """Sums of squared errors: a row for each fold and a column for each λ."""
    return np.array([fold.squared_errors(prior, penalties) for fold in folds])


def nested_choices(
    x: Floats,
    y: Floats,
    order: Ints,
    folds: int,
    standardize: bool,
    prior: SlopePrior,
    penalties: Floats,
) -> Ints:
    """For each fold, the place of the λ that cross-validation on its training rows chooses."""
    choices = []
    for fold in range(folds):
        report(fold / folds)
        inner = make_folds(x, y, np.delete(order, np.s_[fold::folds]), INNER_FOLDS, standardize)
        choices.append(best_place(fold_errors(inner, prior, penalties).sum(axis=0)))
    return np.array(choices)


def best_place(errors: Floats) -> int:
    """Of errors that are equal but for rounding, the last, which has the largest λ."""
    return int(np.flatnonzero(errors <= errors.min() * (1 + 1e-12))[-1])
