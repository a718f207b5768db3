"""k-fold cross-validation of a row of smoothers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.progress import report
from estimgui.stats.sampling.draws import uniforms
from estimgui.stats.smoothing.smoothers import Smoothers

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class CrossValidation:
    """`by_fold[fold, level]` is the mean squared error on that fold of the fit to the others.

    A level is NaN throughout `error` if any fold leaves its fit undefined.
    """

    by_fold: Floats
    sizes: Ints

    @property
    def error(self) -> Floats:
        """Every row counts once, so a larger fold counts for more."""
        return np.asarray(self.sizes / self.sizes.sum() @ self.by_fold)

    @property
    def standard_error(self) -> Floats:
        """The customary rough one. The folds share training rows, so they are not independent."""
        spread: Floats = np.hypot.reduce(self.by_fold - self.by_fold.mean(axis=0), axis=0)
        folds = len(self.sizes)
        return spread / float(np.sqrt(folds * (folds - 1)))


def deal_folds(rows: int, folds: int, seed: int) -> Ints:
    """A random fold for each row. The folds differ in size by one at most."""
    dealt = np.empty(rows, dtype=np.intp)
    dealt[np.argsort(uniforms(seed, rows, "folds"))] = np.arange(rows) % folds
    return dealt


def cross_validate(
    smoothers: Callable[[Floats], Smoothers], x: Floats, y: Floats, dealt: Ints
) -> CrossValidation:
    """`dealt` gives each row its fold, or −1 if it is never held out."""
    sizes = np.bincount(dealt + 1)[1:]
    # Rows in order of x make the look-ups of a nearest-neighbour fit several times faster.
    order = np.argsort(x, kind="stable")
    x, y, dealt = x[order], y[order], dealt[order]
    by_fold = []
    for fold, size in enumerate(sizes):
        held = dealt == fold
        fits = smoothers(x[~held])
        curves, held_x, held_y = fits.fit(y[None, ~held]), x[held], y[held]
        total = np.zeros(len(fits.defined))
        for start in range(0, size, _ROWS_AT_ONCE):
            report((fold + start / size) / len(sizes))
            part = slice(start, start + _ROWS_AT_ONCE)
            # A polynomial read far outside its data can overflow.
            with np.errstate(over="ignore", invalid="ignore"):
                misses = curves(held_x[part])[:, 0] - held_y[part]
                total += np.vecdot(misses, misses)
        by_fold.append(np.where(np.isfinite(total), total / size, np.nan))
    return CrossValidation(np.array(by_fold), sizes)
