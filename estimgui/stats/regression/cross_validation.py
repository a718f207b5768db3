"""Choosing a penalty by cross-validation. Centring and scaling see only the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.progress import batches, report
from estimgui.stats.regression.coefficient_priors import SlopePrior
from estimgui.stats.regression.penalised import PenalisedProblem, penalised_problems

INNER_FOLDS = 5
Split = tuple[Ints, Ints]
"""The training rows and the test rows."""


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
        return np.asarray(np.einsum("ij,ij->i", misfit, misfit))


def _dealt(order: Ints, folds: int) -> list[Split]:
    """The rows in `order` are dealt to the folds in turn."""
    turns = np.arange(len(order)) % folds
    return [(order[turns != fold], order[fold::folds]) for fold in range(min(folds, len(order)))]


def _folds_of(x: Floats, y: Floats, splits: Sequence[Split], standardize: bool) -> list[Fold]:
    """Splits of the same sizes are worked out together."""
    made: dict[int, Fold] = {}
    sizes = [(len(rest), len(test)) for rest, test in splits]
    for size in set(sizes):
        alike = [place for place, each in enumerate(sizes) if each == size]
        for batch in batches(len(alike), sum(size) * x.shape[1]):
            places = alike[batch.start : batch.stop]
            rest, test = (np.array([splits[place][side] for place in places]) for side in (0, 1))
            problems = penalised_problems(x[rest], y[rest], standardize)
            means = np.array([[*each.x_means.tolist(), each.y_mean] for each in problems])
            roots = np.linalg.qr(np.dstack([x[test], y[test]]) - means[:, None], mode="r")
            made.update(zip(places, map(Fold, problems, test, np.asarray(roots)), strict=True))
    return [made[place] for place in range(len(splits))]


def make_folds(x: Floats, y: Floats, order: Ints, folds: int, standardize: bool) -> list[Fold]:
    return _folds_of(x, y, _dealt(order, folds), standardize)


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
    outer = _dealt(order, folds)
    for batch in batches(len(outer), INNER_FOLDS * x.size):
        dealt = [_dealt(outer[fold][0], INNER_FOLDS) for fold in batch]
        inner = iter(_folds_of(x, y, list(chain(*dealt)), standardize))
        for fold, splits in zip(batch, dealt, strict=True):
            report(fold / folds)
            errors = fold_errors(list(islice(inner, len(splits))), prior, penalties)
            choices.append(best_place(errors.sum(axis=0)))
    return np.array(choices)


def best_place(errors: Floats) -> int:
    """Of errors that are equal but for rounding, the last, which has the largest λ."""
    return int(np.flatnonzero(errors <= errors.min() * (1 + 1e-12))[-1])
