"""From numbers, factors and interactions to the columns of a linear model, as R codes them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.regression.design import MAX_TERMS, require_size, require_workable
from estimgui.text.numbers import superscript

Part = tuple[int, int]
"""A predictor's place, and then a power if it is a number or a level's place if it is a factor."""


@dataclass(frozen=True)
class Predictor:
    """A factor has levels, and its values are places among them. A number has none."""

    name: str
    levels: tuple[str, ...] = ()
    reference: int = 0
    is_indicator: bool = False
    """A column of two words that is one term of 0 and 1."""

    def term(self, which: int) -> str:
        if self.levels:
            return f"{self.name} = {self.levels[which]}"
        return self.name + (superscript(which) if which > 1 else "")


@dataclass(frozen=True)
class Terms:
    """The predictors in order, and then their interactions. The intercept is not among them."""

    predictors: tuple[Predictor, ...]
    interactions: tuple[tuple[int, int], ...] = ()
    degree: int = 1
    intercept: bool = True

    def _contrasts(self, place: int) -> list[Part]:
        predictor = self.predictors[place]
        if not predictor.levels:
            return [(place, power + 1) for power in range(self.degree)]
        return [(place, at) for at in range(len(predictor.levels)) if at != predictor.reference]

    @cached_property
    def main_effects(self) -> list[Part]:
        # With no intercept to stand for it, one reference level needs a column.
        factors = [
            at for at, each in enumerate(self.predictors) if each.levels and not each.is_indicator
        ]
        parts: list[Part] = []
        for place, predictor in enumerate(self.predictors):
            if not self.intercept and place in factors[:1]:
                parts += [(place, at) for at in range(len(predictor.levels))]
            else:
                parts += self._contrasts(place)
        return parts

    @cached_property
    def products(self) -> list[tuple[Part, ...]]:
        """What each column is the product of."""
        found: list[tuple[Part, ...]] = [(part,) for part in self.main_effects]
        for first, second in self.interactions:
            found += [(a, b) for b in self._contrasts(second) for a in self._contrasts(first)]
            if len(found) > MAX_TERMS:
                break  # `matrix` refuses it.
        return found

    @cached_property
    def names(self) -> tuple[str, ...]:
        has_one_factor = sum(bool(each.levels) for each in self.predictors) == 1

        def name(part: Part, is_alone: bool) -> str:
            predictor, which = self.predictors[part[0]], part[1]
            if is_alone or not predictor.levels:
                return predictor.term(which)
            # In a product, a word is short and clear if it can belong to only one factor.
            is_clear = has_one_factor and predictor.levels[which][0].isalpha()
            return predictor.levels[which] if is_clear else f"({predictor.term(which)})"

        return tuple(" × ".join(name(p, len(each) == 1) for p in each) for each in self.products)

    def matrix(self, values: Floats) -> Floats:
        """`values` has a column for each predictor."""
        require_size(len(values), len(self.products))
        if self.degree > 1:
            for predictor, column in zip(self.predictors, values.T, strict=True):
                require_workable(predictor.name, float(np.abs(column).max()), self.degree)
        matrix = np.ones((len(values), len(self.products)), order="F")
        for target, product in zip(matrix.T, self.products, strict=True):
            for place, which in product:
                column = values[:, place]
                target *= column == which if self.predictors[place].levels else column**which
        return matrix
