"""Summaries of a sample. Each works along the last axis and keeps it, with length 1."""

from collections.abc import Collection, Sequence
from functools import reduce

import numpy as np

from estimgui.formulas.operations import Array, Operation, is_gap
from estimgui.formulas.tree import Name, Node, children, is_call


def _mean(x: Array) -> Array:
    """Equal values have exactly that mean, so that none of them lies above or below it."""
    mean, first = x.mean(axis=-1, keepdims=True), x[..., :1]
    return np.where(np.abs(mean - first) < 4e-15 * np.abs(first), first, mean)


def _centred(x: Array) -> Array:
    # Measured from the first value, a constant sample has a spread of exactly 0.
    shifted = x - x[..., :1]
    shifted -= shifted.mean(axis=-1, keepdims=True)
    return shifted


def _dot(x: Array, y: Array) -> Array:
    return np.vecdot(x, y)[..., None]


def _variance(x: Array) -> Array:
    centred = _centred(x)
    return _dot(centred, centred) / (x.shape[-1] - 1)


def _correlation(x: Array, y: Array) -> Array:
    x, y = _centred(x), _centred(y)
    return np.clip(_dot(x, y) / np.sqrt(_dot(x, x)) / np.sqrt(_dot(y, y)), -1, 1)


def _quantile(x: Array, share: float) -> Array:
    ordered = np.array(x, order="C")
    ordered.sort()
    below, part = divmod(share * (x.shape[-1] - 1), 1)
    value = ordered[..., int(below), None]
    if part:
        value = value + part * (ordered[..., int(below) + 1, None] - value)
    return np.where(np.isnan(ordered[..., -1:]), np.nan, value)


def _count(x: Array) -> Array:
    return np.where(np.isnan(x).any(axis=-1, keepdims=True), np.nan, x.shape[-1])


SUMMARIES = {
    "mean": Operation(_mean, "mean(x)"),
    "median": Operation(lambda x: _quantile(x, 0.5), "median(x)"),
    "sd": Operation(lambda x: np.sqrt(_variance(x)), "sd(x)"),
    "var": Operation(_variance, "var(x)"),
    "min": Operation(lambda x: x.min(axis=-1, keepdims=True), "min(x)"),
    "max": Operation(lambda x: x.max(axis=-1, keepdims=True), "max(x)"),
    "sum": Operation(lambda x: x.sum(axis=-1, keepdims=True), "sum(x)"),
    "quantile": Operation(_quantile, "quantile(x, 0.25)"),
    "cor": Operation(_correlation, "cor(x, y)"),
    "n": Operation(_count, "n(x)"),
}


def summarise(name: str, arguments: Sequence[Array], columns: Sequence[Array]) -> Array:
    """Rows with a gap in the `columns` that the arguments came from are left out.

    Any other undefined value, such as the logarithm of a negative one, makes the summary undefined.
    """
    samples, options = (arguments[:1], arguments[1:]) if name == "quantile" else (arguments, ())

    def plain(*values: Array) -> Array:
        if values[0].shape[-1]:
            return SUMMARIES[name].apply(*values, *options)
        return np.full((*values[0].shape[:-1], 1), 0.0 if name in ("sum", "n") else np.nan)

    result = plain(*samples)
    if not np.isnan(result).any():
        return result
    gaps = reduce(np.logical_or, map(is_gap, columns))
    gaps, *samples = np.broadcast_arrays(
        gaps & reduce(np.logical_or, map(np.isnan, samples)), *samples
    )
    for row in map(tuple, np.argwhere(gaps.any(axis=-1))):
        result[row] = plain(*(sample[row][~gaps[row]] for sample in samples))
    return result


def first_unsummarised(node: Node, names: Collection[str]) -> str | None:
    """The first of `names` that stands outside every summary, and so has a value for each row."""
    if isinstance(node, Name) and node.name in names:
        return node.name
    parts = () if is_call(node, *SUMMARIES) else children(node)
    return next(filter(None, (first_unsummarised(part, names) for part in parts)), None)
