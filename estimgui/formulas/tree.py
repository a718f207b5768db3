"""A formula as an immutable tree. Trees are equal whatever their places in the text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

Place = tuple[int, int]
"""The slice of the text that a node came from."""
NOWHERE: Place = (0, 0)
CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}


@dataclass(frozen=True)
class Number:
    value: float
    place: Place = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Text:
    value: str
    place: Place = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Name:
    """Spelled as the vocabulary spells it, however it was typed."""

    name: str
    place: Place = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Call:
    """An operator or a function: `operation` is a key of `OPERATIONS` or of `SUMMARIES`."""

    operation: str
    arguments: tuple["Node", ...]
    place: Place = field(default=NOWHERE, compare=False)


Node = Number | Text | Name | Call
ZERO, ONE = Number(0.0), Number(1.0)


def call(operation: str, *arguments: Node) -> Call:
    return Call(operation, arguments)


def children(node: Node) -> tuple[Node, ...]:
    return node.arguments if isinstance(node, Call) else ()


def walk(node: Node) -> Iterator[Node]:
    """Every node, parents first and from left to right."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting.extend(reversed(children(node)))


def names_in(node: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in walk(node) if isinstance(each, Name)))


def is_call(node: Node, *operations: str) -> bool:
    return isinstance(node, Call) and node.operation in operations


def size(node: Node, most: int) -> int:
    """The number of nodes, counted only until it passes `most`."""
    count, waiting = 0, [node]
    while waiting and count <= most:
        count += 1
        waiting += children(waiting.pop())
    return count


def product_of(factors: list[Node]) -> Node:
    return reduce(lambda a, b: call("*", a, b), factors) if factors else ONE
