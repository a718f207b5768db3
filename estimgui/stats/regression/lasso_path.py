"""The exact path of the lasso (Osborne and others, 2000), for a stack of problems in step."""

import numpy as np

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.text.messages import InputError

DEPENDENT = 1e-10
"""A unit-length column this close to the span of others adds nothing to them."""
_TIE = 1e-11
_MOST_LOST_DIGITS = 5


class _ActiveSets:
    """Which columns are in use, kept factorised by Greville's updates. Each column is a row here.

    The vector of an active column is its dual: its row of the active columns' pseudo-inverse.
    That of any other column is its part outside their span.
    """

    def __init__(self, columns: Floats) -> None:
        self.columns, self.vectors = columns, columns.copy()
        self.active: Bools = np.zeros(columns.shape[:2], bool)
        self._each = np.arange(len(columns))

    def switch(self, changing: Ints, goes_on: Bools) -> None:
        """One column of each problem joins or leaves."""
        at = self._each, changing
        vector, leaves = self.vectors[at], self.active[at]
        squares = np.vecdot(vector, vector)
        # Beside a near-copy, a column's vector is very short before it joins, and very long after.
        delicate = (goes_on & (abs(np.log10(squares)) > _MOST_LOST_DIGITS)).nonzero()[0].tolist()
        for k in delicate:
            if not leaves[k]:  # Rounding has left some of it inside the span.
                vector[k] -= (self.columns[k] @ vector[k] * self.active[k]) @ self.vectors[k]
                squares[k] = vector[k] @ vector[k]
        own = _times(self.vectors, vector)
        shares = np.where(self.active, _times(self.vectors, self.columns[at]), own)
        if leaves.any():
            leaving = np.where(self.active, own, -_times(self.columns, vector))
            shares = np.where(leaves[:, None], leaving, shares)
        vector /= squares[:, None]
        self.vectors -= np.einsum("ki,kj->kij", shares, vector)
        self.vectors[at], self.active[at] = vector, ~leaves
        for k in delicate:
            if leaves[k]:  # The other copy's vector has cancelled, so begin again.
                fresh = _ActiveSets(self.columns[k][None])
                for column in np.argwhere(self.active[k]):
                    fresh.switch(column, np.ones(1, bool))
                self.vectors[k] = fresh.vectors[0]


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(matrices @ vectors[..., None])[..., 0]


# A problem whose path has ended goes on with the others, and what it computes is not used.
@np.errstate(all="ignore")
def lasso_paths(columns: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Follow the minimiser of ½‖b @ columns − target‖² + level·Σ weights·|b| down to level 0.

    Gives the falling levels at which each path bends, which may repeat, and b at each.
    """
    sets, each = _ActiveSets(np.ascontiguousarray(columns)), np.arange(len(columns))
    signs, slopes = np.zeros((2, *weights.shape))
    level = (abs(_times(columns, targets)) / weights).max(axis=1)
    noise = _TIE * np.linalg.norm(targets, axis=1, keepdims=True)
    levels, path = [], []
    for _ in range(100 * weights.shape[1]):
        # On this stretch an active b is end − level·drift. Any other column's product with the
        # residuals is end + level·gain.
        tilt = ((signs * weights)[:, None] @ sets.vectors)[:, 0]
        end, drift = _times(sets.vectors, targets), _times(sets.vectors, tilt)
        squares = np.vecdot(sets.vectors, sets.vectors)
        if (is_blurred := squares > 10.0**_MOST_LOST_DIGITS).any():
            # Active near-copies blur the split between them, so go on from where it was.
            end = np.where(is_blurred, slopes + level[:, None] * drift, end)
        sides = np.where(sets.active, -signs, np.sign(end))
        gaps = sides * end
        rates = np.where(sets.active, sides * drift, weights - sides * _times(sets.columns, tilt))
        events = np.where((gaps > noise) & (rates > 0) & (squares > DEPENDENT**2), gaps / rates, 0)

        # Among ties the lowest index goes first, which keeps the path from cycling.
        following = np.fmin(level, events.max(axis=1))
        at = each, (events >= following[:, None] * (1 - _TIE)).argmax(axis=1)
        moves, goes_on = following < level * (1 - _TIE), following > 0
        level = np.where(moves, following, level)
        moved = end - level[:, None] * drift
        slopes = np.where(
            moves[:, None], np.where(sets.active & (abs(moved) > noise), moved, 0), slopes
        )
        slopes[at] = np.where(goes_on, 0, slopes[at])
        levels.append(level)
        path.append(slopes)
        if not goes_on.any():
            return np.stack(levels, axis=1), np.stack(path, axis=1)
        signs[at] = np.where(sets.active[at], 0, sides[at])
        sets.switch(at[1], goes_on)
    raise InputError(
        "Some predictors are almost copies of each other, so the lasso path cannot be computed; "
        "leave some of them out."
    )
