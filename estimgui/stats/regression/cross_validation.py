"""Choosing a penalty by cross-validation. Centring and scaling see only the training rows."""

from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.progress import batches
from estimgui.stats.regression.coefficient_priors import SlopePrior
from estimgui.stats.regression.penalised import PenalisedProblem, penalised_problem

INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class _Splits:
    """A stack of ways to split the rows into training rows and test rows."""

    training: PenalisedProblem
    test_roots: Floats
    """R of the QR of the test rows [x, y], centred and scaled as the training rows were."""

    def squared_errors(self, prior: SlopePrior, penalties: Floats) -> Floats:
        slopes = prior.solve(self.training, penalties)
        misfit = self.test_roots[..., :-1] @ slopes.mT - self.test_roots[..., -1:]
        return np.asarray(np.einsum("kij,kij->kj", misfit, misfit))


def _splits(table: Floats, folds: int, numbers: Ints, standardize: bool) -> _Splits:
    """The folds come first. The inner folds of each one's training rows follow."""
    is_outer = (numbers < folds)[:, None]
    outer, inner = np.divmod(numbers[:, None] - folds, INNER_FOLDS)
    is_rest = np.arange(len(table)) % folds != np.where(is_outer, numbers[:, None], outer)
    turns = (is_rest.cumsum(axis=1) - 1) % INNER_FOLDS
    is_test = np.where(is_outer, ~is_rest, is_rest & (turns == inner))
    training = penalised_problem(table[:, :-1], table[:, -1], standardize, is_rest & ~is_test)
    # Rows of zeros make the test sets equally long.
    rows = np.argsort(~is_test, kind="stable")[:, : is_test.sum(axis=1).max()]
    tests = table[rows] - training.means[:, None]
    tests *= np.take_along_axis(is_test, rows, 1)[..., None]
    tests[..., :-1] /= training.units[:, None]
    is_tall = tests.shape[1] > tests.shape[2]
    return _Splits(training, np.asarray(np.linalg.qr(tests, mode="r")) if is_tall else tests)


class CrossValidation:
    """The rows of `table`, which has y last, are dealt to the folds in turn."""

    def __init__(
        self, table: Floats, folds: int, standardize: bool, prior: SlopePrior, penalties: Floats
    ) -> None:
        self.folds = folds = min(folds, len(table))
        self.sizes = np.bincount(np.arange(len(table)) % folds)
        self._prior = prior
        self._outer: list[_Splits] = []
        found, cells = [], max(table.shape) * table.shape[1]
        for batch in batches(folds * (1 + INNER_FOLDS), cells, 150_000):
            splits = _splits(table, folds, np.array(batch), standardize)
            found.append(splits.squared_errors(prior, penalties))
            if batch.start < folds:
                self._outer.append(splits)
        every = np.concatenate(found)
        self.sums = every[:folds]
        """Of squared errors: a row for each fold and a column for each λ."""
        inner = every[folds:].reshape(folds, INNER_FOLDS, -1).sum(axis=1)
        self.nested_choices = best_place(inner)
        """For each fold, the place of the λ that cross-validation on its training rows chooses."""

    def error(self, penalty: float) -> float:
        """The mean squared error at any one λ."""
        sums = [each.squared_errors(self._prior, np.array([penalty])) for each in self._outer]
        return float(np.concatenate(sums)[: self.folds].sum() / self.sizes.sum())


def best_place(errors: Floats) -> Ints:
    """Along the last axis. Of errors equal but for rounding, the last, which has the largest λ."""
    is_lowest = errors <= errors.min(axis=-1, keepdims=True) * (1 + 1e-12)
    return np.asarray(errors.shape[-1] - 1 - is_lowest[..., ::-1].argmax(axis=-1))
