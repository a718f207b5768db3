"""Giving a parsed tree its meaning: names are looked up, and what cannot be computed is refused."""

import math
from dataclasses import dataclass, replace

import numpy as np

from estimgui.formulas.errors import FormulaError, shortened
from estimgui.formulas.operations import COMPARISONS, CONDITIONS, OPERATIONS
from estimgui.formulas.summaries import SUMMARIES
from estimgui.formulas.tree import CONSTANTS, Call, Name, Node, Number, Text, is_call, names_in
from estimgui.formulas.vocabulary import Vocabulary, spelled


@dataclass(frozen=True)
class _Checked:
    node: Node
    is_text: bool = False
    has_rows: bool = False
    constant: float | None = None


def checked(tree: Node, text: str, vocabulary: Vocabulary) -> Node:
    checker = _Checker(text, vocabulary, tree)
    whole = checker.check(tree)
    node = whole.node
    if vocabulary.gives == "condition" and not is_call(node, *CONDITIONS):
        raise checker.fault(node, "“{}” is not a condition; compare two values, as in x > 0.")
    if vocabulary.gives != "anything":
        checker.require_number(whole)
    if vocabulary.gives == "statistic" and whole.has_rows:
        message = "“{}” gives a value for each row; use a summary, such as mean(x), to get one."
        raise checker.fault(node, message)
    return node


class _Checker:
    def __init__(self, text: str, vocabulary: Vocabulary, tree: Node) -> None:
        self._text, self._vocabulary = text, vocabulary
        self._free: set[str] = set()
        used = (vocabulary.find(name) for name in names_in(tree))
        self._samples = [*(n for n in used if n and n in vocabulary.samples), *vocabulary.samples]

    def fault(self, node: Node, message: str) -> FormulaError:
        start, end = node.place
        # A node's place leaves out the brackets around its first and last parts.
        while self._text.count("(", start, end) < self._text.count(")", start, end) and start:
            start -= 1
        while self._text.count("(", start, end) > self._text.count(")", start, end):
            if (end := end + 1) >= len(self._text):
                break
        return FormulaError(message.format(shortened(self._text[start:end])), (start, end))

    def require_number(self, part: _Checked) -> None:
        if part.is_text:
            message = '“{}” is text, where a number is needed; compare it, as in group = "a".'
            raise self.fault(part.node, message)

    def check(self, node: Node) -> _Checked:
        if isinstance(node, Text):
            return _Checked(node, is_text=True)
        if isinstance(node, Number):
            return self._constant(node, node.value, [])
        if isinstance(node, Name):
            return self._name(node)
        parts = [self.check(each) for each in node.arguments]
        node = replace(node, arguments=tuple(part.node for part in parts))
        is_text = self._gives_text(node, parts)
        if node.operation in SUMMARIES:
            return self._summary(node, parts)
        constants = [part.constant for part in parts if part.constant is not None]
        if len(constants) < len(parts):
            return _Checked(node, is_text, any(part.has_rows for part in parts))
        with np.errstate(all="ignore"):
            value = float(OPERATIONS[node.operation].apply(*map(np.float64, constants)))
        return self._constant(node, value, constants)

    def _constant(self, node: Node, value: float, inputs: list[float]) -> _Checked:
        if math.isnan(value) or (math.isinf(value) and 0 in inputs):
            raise self.fault(node, "“{}” is undefined; change its numbers.")
        if math.isinf(value) and all(map(math.isfinite, inputs)):
            raise self.fault(node, "“{}” is too large to compute; keep numbers below 1e308.")
        return _Checked(node, constant=value)

    def _name(self, node: Name) -> _Checked:
        vocabulary, word = self._vocabulary, spelled(node.name)
        if name := vocabulary.find(node.name):
            is_text, has_rows = name in vocabulary.texts, name in vocabulary.columns
            return _Checked(Name(name, node.place), is_text, has_rows)
        if word in CONSTANTS:
            return _Checked(Number(CONSTANTS[word], node.place), constant=CONSTANTS[word])
        if word == "n" and self._samples:
            return _Checked(Call("n", (Name(self._samples[0], node.place),), node.place))
        self._free.add(word)
        if len(self._free) > vocabulary.free:
            message = f"“{{}}” is one variable too many; use at most {vocabulary.free}."
            raise self.fault(node, message)
        return _Checked(Name(word, node.place))

    def _gives_text(self, node: Call, parts: list[_Checked]) -> bool:
        if node.operation in COMPARISONS:
            if parts[0].is_text != parts[1].is_text:
                message = "“{}” compares text with a number; only text goes in quotation marks."
                raise self.fault(node, message)
            if Text("") in node.arguments:
                raise self.fault(node, "“{}” compares with empty text; use missing(x) for a gap.")
        elif node.operation == "if":
            self.require_number(parts[0])
            if parts[1].is_text != parts[2].is_text:
                raise self.fault(node, "“{}” gives text or a number; make both values one kind.")
            return parts[1].is_text
        elif node.operation != "missing":
            for part in parts:
                self.require_number(part)
        return False

    def _summary(self, node: Call, parts: list[_Checked]) -> _Checked:
        if node.operation == "quantile":
            share = parts.pop()
            if share.constant is None or not 0 <= share.constant <= 1:
                raise self.fault(share.node, "“{}” must be a number from 0 to 1, such as 0.25.")
            node = replace(node, arguments=(parts[0].node, Number(share.constant)))
        if not all(part.has_rows for part in parts):
            if self._samples:
                raise self.fault(node, "“{}” has no sample to summarise; name a column inside it.")
            raise self.fault(node, "“{}” summarises a sample, but there is none here; remove it.")
        return _Checked(node)
