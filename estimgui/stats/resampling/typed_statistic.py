"""A statistic that is typed as a formula, computed with the built-in statistics' fast summaries."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from estimgui.formulas.evaluation import Evaluator
from estimgui.formulas.expression import Expression
from estimgui.formulas.summaries import SUMMARIES
from estimgui.formulas.tree import Call, Name, Node, Number, call, is_call, names_in, walk
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.progress import report
from estimgui.stats.resampling.statistics import STATISTICS, Statistic, StatisticOptions
from estimgui.stats.sampling.samples import IndexedSamples, JackknifeSamples, Samples, Variable
from estimgui.text.messages import InputError

LABEL = "typed statistic"
MOST_ROWS_IN_FULL = 20_000
"""Written out in full, the jackknife has n² values."""
_TILE_CELLS = 500_000
_LARGEST = 1e150
_LEVELS = {"min": 0.0, "median": 0.5, "max": 1.0}
_BUILT_IN = {"mean": "mean", "median": "median", "sd": "sd", "max": "maximum", "cor": "correlation"}
_FROM_SUMS: dict[str, Callable[[Sequence[Samples]], Floats]] = {
    "mean": lambda c: c[0].mean(),
    "sum": lambda c: c[0].mean() * c[0].size,
    "var": lambda c: c[0].variance(),
    "sd": lambda c: np.sqrt(c[0].variance()),
    "cor": lambda c: STATISTICS["correlation"].value(c, StatisticOptions()),
}


class _Summary:
    """A summary that has no other inside it, such as `mean(log(x))`."""

    def __init__(self, node: Call, names: tuple[str, ...]) -> None:
        self._operation, self._names = node.operation, names
        last = node.arguments[-1]
        self._level = last.value if isinstance(last, Number) else _LEVELS.get(node.operation)
        arguments = [each for each in node.arguments if not isinstance(each, Number)]
        self._used = [names.index(name) for name in names_in(node)]
        is_plain = all(isinstance(each, Name) for each in arguments)
        # The bootstrap sorts a single column, and no others.
        self._is_direct = is_plain and (self._level is None or len(names) == 1)
        self.by_rank = self._is_direct and (self._level is not None or node.operation == "n")
        self.arguments = Evaluator(arguments, Vocabulary(samples=names))
        self._in_full = _InFull([node], names)

    def __call__(self, columns: Sequence[Any]) -> Floats:
        used = [columns[index] for index in self._used]
        if self._is_direct:
            return self._of(used * 2 if self._operation == "cor" and len(used) == 1 else used)
        first, is_jackknife = used[0], isinstance(used[0], JackknifeSamples)
        if not (is_jackknife or all(map(first.has_picks_of, used))):
            return self._in_full(columns).ravel()
        named = tuple((self._names[i], columns[i].variable) for i in self._used)
        if (found := _transformed(self, named, self._level is not None)) is None:
            return self._in_full(columns).ravel()
        variables, ranks = found
        if is_jackknife:
            values = self._of([JackknifeSamples(each) for each in variables])
            return values if ranks is None else values[ranks]
        if ranks is None:
            return self._of([first.drawn_from(each) for each in variables])
        return self._of([IndexedSamples(variables[0], ranks.take(first.picks))])

    def _of(self, columns: Sequence[Samples]) -> Floats:
        if self._operation == "n":
            return np.array([float(columns[0].size)])
        if self._level is None:
            return _FROM_SUMS[self._operation](columns)
        return columns[0].quantile(self._level)


def _is_nested(node: Call) -> bool:
    return any(is_call(part, *SUMMARIES) for each in node.arguments for part in walk(each))


def _replaced(node: Node, is_wanted: Callable[[Call], bool], slots: dict[Call, str]) -> Node:
    """With a name for each outermost summary that is wanted. `slots` collects them."""
    if not isinstance(node, Call):
        return node
    if node.operation in SUMMARIES and is_wanted(node):
        return Name(slots.setdefault(node, f"`{len(slots)}"))  # no column can have this name
    return replace(node, arguments=tuple(_replaced(a, is_wanted, slots) for a in node.arguments))


class _InFull:
    """Summaries of samples that are written out, in one evaluation so that they share steps."""

    def __init__(self, nodes: Sequence[Call], names: tuple[str, ...]) -> None:
        def is_by_rank(inner: Call) -> bool:
            return inner not in nodes and not _is_nested(inner) and _Summary(inner, names).by_rank

        slots: dict[Call, str] = {}
        self._operations = [node.operation for node in nodes]
        wanted = [node.arguments[0] if is_call(node, "mean", "sum") else node for node in nodes]
        trees = [_replaced(tree, is_by_rank, slots) for tree in wanted]
        self._evaluate = Evaluator(trees, Vocabulary(samples=names))
        self._inner = {slot: _Summary(node, names) for node, slot in slots.items()}
        self._used = {name: names.index(name) for node in nodes for name in names_in(node)}

    def __call__(self, columns: Sequence[Any]) -> Floats:
        """A row for each summary."""
        size, count = columns[0].size, columns[0].count
        if size > MOST_ROWS_IN_FULL:
            raise InputError(
                f"A summary inside another summary, or of infinite values, is limited to "
                f"{MOST_ROWS_IN_FULL:,} rows; use fewer rows or a simpler formula."
            )
        inner = {slot: np.broadcast_to(each(columns), count) for slot, each in self._inner.items()}
        found, step = np.empty((len(self._operations), count)), _TILE_CELLS // size
        for start in range(0, count, step):
            if isinstance(columns[0], JackknifeSamples):
                report(start / count)
            tile, part = range(start, min(count, start + step)), slice(start, start + step)
            rows = {name: columns[index].values(tile) for name, index in self._used.items()}
            values = self._evaluate(rows | {slot: each[part] for slot, each in inner.items()})
            for row, operation, each in zip(found, self._operations, values, strict=True):
                if operation in ("mean", "sum"):
                    each = _total(each, next(iter(rows.values())))
                row[part] = each / size if operation == "mean" else each
        return found


def _total(terms: Floats, x: Floats) -> Floats:
    """Deviations from a mean cancel, and those of equal values `x` are only rounding error."""
    totals: Floats = np.einsum("ij->i", terms)
    noise = 1e-14 * terms.shape[1] * np.abs(x[:, 0])
    bound = noise + 1e-9 * terms.shape[1] * np.abs(terms.min())
    if len(at := np.flatnonzero(~(np.abs(totals) >= bound))):
        sizes = np.abs(terms[at]).sum(axis=1)
        is_noise = (np.ptp(x[at], axis=1) == 0) & (sizes < noise[at])
        totals[at[is_noise | (np.abs(totals[at]) < 1e-10 * sizes)]] = 0
    return totals


@lru_cache(maxsize=8)
def _transformed(
    summary: _Summary, columns: tuple[tuple[str, Variable], ...], ordered: bool
) -> tuple[list[Variable], Ints | None] | None:
    """The summary's arguments, once for each row, with each row's rank if they are `ordered`."""
    arguments = summary.arguments({name: variable.values for name, variable in columns})
    if not all((np.abs(each) < _LARGEST).all() for each in arguments):
        return None
    if not ordered:
        return [Variable(each) for each in arguments], None
    order = np.argsort(arguments[0])
    return [Variable(arguments[0][order])], np.argsort(order).astype(np.int32)


@lru_cache(maxsize=16)
def typed_statistic(expression: Expression, names: tuple[str, ...]) -> Statistic:
    """`names` are the columns that it uses, in the order in which it will be given them."""
    for operation, key in _BUILT_IN.items():
        # Then the textbook's standard error, and what is known of its failures, apply too.
        if expression.tree == call(operation, *map(Name, names)):
            return STATISTICS[key]
    slots: dict[Call, str] = {}
    tree = _replaced(expression.tree, lambda _: True, slots)
    minuend = tree.arguments[:1] if isinstance(tree, Call) and tree.operation == "-" else ()
    combine = Evaluator([tree, *minuend], Vocabulary())
    # The pass that gives a spread gives the mean too, so means come last.
    nodes = sorted(slots, key=lambda node: node.operation in ("mean", "sum"))
    summaries = {slots[node]: _Summary(node, names) for node in nodes if not _is_nested(node)}
    nested = {slots[node]: node for node in nodes if _is_nested(node)}
    in_full = _InFull(list(nested.values()), names)

    def value(columns: Sequence[Any], _: StatisticOptions) -> Floats:
        with np.errstate(all="ignore"):
            values = {slot: summary(columns) for slot, summary in summaries.items()}
            if nested:
                values.update(zip(nested, in_full(columns), strict=True))
            found, *first = combine(values)
        if first:  # a difference, which may cancel
            found = np.where(np.abs(found) < 1e-15 * np.abs(first[0]), 0, found)
        found = np.broadcast_to(found, columns[0].count)
        return np.where(np.abs(found) < _LARGEST, found, np.nan)

    return Statistic(
        LABEL,
        value,
        "one" if len(names) == 1 else "pairs",
        undefined_when="the formula has no finite value",
        by_rank=len(names) == 1
        and not nested
        and all(summary.by_rank for summary in summaries.values()),
    )
