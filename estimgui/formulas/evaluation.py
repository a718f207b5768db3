"""Computing trees with numpy, as a list of steps in which no subexpression appears twice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from estimgui.formulas.operations import OPERATIONS, Array
from estimgui.formulas.summaries import SUMMARIES, summarise
from estimgui.formulas.tree import Call, Name, Node, Number
from estimgui.formulas.vocabulary import Vocabulary

Values = Mapping[str, Any]


class Evaluator:
    """Holds nothing between calls, so threads may share one."""

    def __init__(self, trees: Sequence[Node], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._slots: list[Array] = []
        self._has_rows: list[bool] = []
        self._columns: list[frozenset[int]] = []
        self._inputs: dict[str, int] = {}
        self._steps: list[tuple[int, Callable[..., Array], tuple[int, ...]]] = []
        self._known: dict[object, int] = {}
        seen: dict[int, int] = {}
        self._outputs = [self._slot(tree, seen) for tree in trees]
        last_use = {slot: step for step, _, inputs in self._steps for slot in inputs}
        self._finished: dict[int, list[int]] = {step: [] for step, _, _ in self._steps}
        for slot in last_use.keys() - set(self._outputs):
            self._finished[last_use[slot]].append(slot)

    def _slot(self, node: Node, seen: dict[int, int]) -> int:
        # By identity first: a logarithm's tree shares its branches, and unfolded it can be huge.
        if id(node) not in seen:
            if isinstance(node, Call):
                inputs = tuple(self._slot(each, seen) for each in node.arguments)
                key: object = (node.operation, inputs)
            else:
                inputs, key = (), node
            if key not in self._known:
                self._known[key] = self._add(node, inputs)
            seen[id(node)] = self._known[key]
        return seen[id(node)]

    def _add(self, node: Node, inputs: tuple[int, ...]) -> int:
        slot, value = len(self._slots), None
        has_rows = any(self._has_rows[each] for each in inputs)
        columns = frozenset[int]().union(*(self._columns[i] for i in inputs if self._has_rows[i]))
        if isinstance(node, Name):
            self._inputs[node.name] = slot
            has_rows, columns = node.name in self._vocabulary.columns, frozenset([slot])
        elif not isinstance(node, Call):
            value = np.float64(node.value) if isinstance(node, Number) else np.str_(node.value)
        elif (name := node.operation) in SUMMARIES:
            count, has_rows = len(inputs), False

            def summary(*values: Array) -> Array:
                return summarise(name, values[:count], values[count:])

            self._steps.append((slot, summary, (*inputs, *columns)))
        elif all(self._slots[each] is not None for each in inputs):
            with np.errstate(all="ignore"):
                value = OPERATIONS[name].apply(*(self._slots[each] for each in inputs))
        else:
            self._steps.append((slot, OPERATIONS[name].apply, inputs))
        self._slots.append(value)
        self._has_rows.append(has_rows)
        self._columns.append(columns)
        return slot

    def __call__(self, values: Values) -> list[Array]:
        slots, columns = self._slots.copy(), self._vocabulary.columns
        shapes = {
            np.shape(value)[:-1] if name in columns else np.shape(value)
            for name, value in values.items()
        } - {()}
        shape = np.broadcast_shapes(*shapes) if len(shapes) > 1 else next(iter(shapes), ())
        for name, slot in self._inputs.items():
            array = np.asarray(values[name], None if name in self._vocabulary.texts else float)
            slots[slot] = array[..., None] if columns and name not in columns else array
        with np.errstate(all="ignore"):
            for slot, apply, inputs in self._steps:
                slots[slot] = apply(*[slots[each] for each in inputs])
                # A long formula on a million rows would otherwise hold gigabytes.
                for each in self._finished[slot]:
                    slots[each] = None
        results = []
        for slot in self._outputs:
            result, due = np.asarray(slots[slot]), shape
            if self._has_rows[slot]:
                due = (*shape, result.shape[-1])
            elif columns and result.ndim:
                result = result[..., 0]
            results.append(result if result.shape == due else np.broadcast_to(result, due))
        return results
