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
_CACHED_CELLS = 30_000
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
    """One outermost summary in a formula, such as `mean(log(x))`."""

    def __init__(self, node: Call, names: tuple[str, ...]) -> None:
        self._operation, self._names = node.operation, names
        last = node.arguments[-1]
        self._level = last.value if isinstance(last, Number) else _LEVELS.get(node.operation)
        arguments = [each for each in node.arguments if not isinstance(each, Number)]
        self._used = [names.index(name) for name in names_in(node)]
        self._is_nested = any(is_call(part, *SUMMARIES) for a in arguments for part in walk(a))
        is_plain = all(isinstance(each, Name) for each in arguments)
        # The bootstrap sorts a single column, and no others.
        self._is_direct = is_plain and (self._level is None or len(names) == 1)
        self.by_rank = self._is_direct and (self._level is not None or node.operation == "n")
        vocabulary = Vocabulary(samples=names)
        self.arguments = Evaluator(arguments, vocabulary)
        self._whole = Evaluator([node], vocabulary)

    def __call__(self, columns: Sequence[Any]) -> Floats:
        used = [columns[index] for index in self._used]
        if self._is_direct:
            return self._of(used * 2 if self._operation == "cor" and len(used) == 1 else used)
        first, is_jackknife = used[0], isinstance(used[0], JackknifeSamples)
        if self._is_nested or not (is_jackknife or all(map(first.has_picks_of, used))):
            return self._in_full(used)
        named = tuple((self._names[i], columns[i].variable) for i in self._used)
        if (found := _transformed(self, named, self._level is not None)) is None:
            return self._in_full(used)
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

    def _in_full(self, used: Sequence[IndexedSamples | JackknifeSamples]) -> Floats:
        size, count, found = used[0].size, used[0].count, []
        if size > MOST_ROWS_IN_FULL:
            raise InputError(
                f"A summary inside another summary, or of infinite values, is limited to "
                f"{MOST_ROWS_IN_FULL:,} rows; use fewer rows or a simpler formula."
            )
        names, step = [self._names[index] for index in self._used], max(1, _CACHED_CELLS // size)
        for start in range(0, count, step):
            if isinstance(used[0], JackknifeSamples):
                report(start / count)
            rows = [each.values(range(start, min(count, start + step))) for each in used]
            found.append(self._of_rows(dict(zip(names, rows, strict=True))))
        return np.concatenate(found)

    def _of_rows(self, rows: dict[str, Floats]) -> Floats:
        if self._operation not in ("mean", "sum"):
            return np.asarray(self._whole(rows)[0])
        (terms,) = self.arguments(rows)
        means, sizes = terms.mean(axis=-1), np.abs(terms).mean(axis=-1)
        # Deviations from a mean cancel, and those of equal values are rounding error themselves.
        is_zero = np.abs(means) < 1e-10 * sizes
        if len(at := np.flatnonzero(terms[:, 0] == terms[:, -1])):
            x = next(iter(rows.values()))[at]
            is_zero[at] |= (np.ptp(x, axis=-1) == 0) & (sizes[at] < 1e-15 * np.abs(x[:, 0]))
        means[is_zero] = 0
        return np.asarray(means * (terms.shape[-1] if self._operation == "sum" else 1))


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

    def outer(node: Node) -> Node:
        if not isinstance(node, Call):
            return node
        if node.operation in SUMMARIES:
            return Name(slots.setdefault(node, str(len(slots))))
        return replace(node, arguments=tuple(map(outer, node.arguments)))

    tree = outer(expression.tree)
    minuend = tree.arguments[:1] if isinstance(tree, Call) and tree.operation == "-" else ()
    combine = Evaluator([tree, *minuend], Vocabulary())
    # The pass that gives a spread gives the mean too, so means come last.
    nodes = sorted(slots, key=lambda node: node.operation in ("mean", "sum"))
    summaries = {slots[node]: _Summary(node, names) for node in nodes}

    def value(columns: Sequence[Any], _: StatisticOptions) -> Floats:
        with np.errstate(all="ignore"):
            found, *first = combine({slot: summary(columns) for slot, summary in summaries.items()})
        if first:  # a difference, which may cancel
            found = np.where(np.abs(found) < 1e-15 * np.abs(first[0]), 0, found)
        found = np.broadcast_to(found, columns[0].count)
        return np.where(np.abs(found) < _LARGEST, found, np.nan)

    return Statistic(
        LABEL,
        value,
        "one" if len(names) == 1 else "pairs",
        undefined_when="the formula has no finite value",
        by_rank=len(names) == 1 and all(summary.by_rank for summary in summaries.values()),
    )
