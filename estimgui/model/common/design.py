"""A sample's predictors, read as the settings in `predictors.py` describe them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from estimgui.model.common.predictors import Pairs
from estimgui.model.memo import Memo
from estimgui.model.sample import LARGEST_VALUE, Sample, levels
from estimgui.model.sources import ColumnChoice, DataSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.terms import Predictor, Terms
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show
from estimgui.text.typed_numbers import read_number


def colour_setting() -> ColumnChoice:
    return ColumnChoice(
        "",
        "Colour points by",
        "A column of groups. It changes only the colours, not the model.",
        labels=True,
        optional=True,
        keeps_gaps=True,
        more=True,
    )


@dataclass(frozen=True, eq=False)
class ModelDesign:
    terms: Terms
    values: Floats
    """A column for each predictor."""

    @cached_property
    def columns(self) -> Floats:
        return self.terms.matrix(self.values)

    @cached_property
    def factors(self) -> list[int]:
        return [at for at, each in enumerate(self.terms.predictors) if each.levels]

    @cached_property
    def numbers(self) -> list[int]:
        return [at for at, each in enumerate(self.terms.predictors) if not each.levels]

    @property
    def interaction_terms(self) -> int:
        return len(self.terms.products) - len(self.terms.main_effects)

    @cached_property
    def typical(self) -> Floats:
        """Each number's mean and each factor's reference level."""
        typical: Floats = self.values.mean(axis=0)
        typical[self.factors] = [self.terms.predictors[at].reference for at in self.factors]
        return typical

    @cached_property
    def ranges(self) -> Floats:
        return np.column_stack([self.values.min(axis=0), self.values.max(axis=0)])

    @property
    def _two_words(self) -> list[Predictor]:
        return [each for each in self.terms.predictors if each.is_indicator]

    def term_ids(self, names: tuple[str, ...]) -> list[str]:
        """The term for a column of two words has the column's own name."""
        short = {each.term(1 - each.reference): each.name for each in self._two_words}
        return [short.get(name, name) for name in names]

    def point(self, at: Pairs) -> Floats:
        point = self.typical.copy()
        for name, value in at:
            place = _place(self.terms.predictors, name, "at")
            if found := self.terms.predictors[place].levels:
                point[place] = _level(name, found, value)
                continue
            point[place] = read_number(value) if isinstance(value, str) else value
            if abs(point[place]) > LARGEST_VALUE:
                raise InputError(f"{name} = {value} is too large to predict at; use less.")
        return point

    def notices(self, point: Floats) -> list[Notice]:
        notices = []
        for each in self._two_words:
            yes, no = each.levels[1 - each.reference], each.levels[each.reference]
            notices.append(Notice("coded", f"In {each.name}, “{yes}” counts as 1 and “{no}” as 0."))
        for place in self.numbers:
            low, high = self.ranges[place]
            if point[place] != self.typical[place] and not low <= point[place] <= high:
                text = (
                    f"The data have {self.terms.predictors[place].name} from {show(low, 4)} to "
                    f"{show(high, 4)}. The model may not hold outside this range."
                )
                notices.append(Notice("extrapolation", text))
        return notices


_designs: Memo[ModelDesign] = Memo()


def design_of(
    settings: DataSettings, sample: Sample, degree: int = 1, intercept: bool = True
) -> ModelDesign:
    """Without factors and interactions, powers are left to `Design`, which loses fewer digits."""
    given = settings.values()
    splits = not intercept and not given["two_words_as_number"]
    key = (sample, given["reference"], given["interactions"], degree, intercept, splits)
    return _designs.get(key, lambda: _read(*key))


def _read(
    sample: Sample,
    reference: Pairs,
    interactions: Pairs,
    degree: int,
    intercept: bool,
    splits: bool,
) -> ModelDesign:
    """If it `splits`, the first factor has a term for each level even when it has only two."""
    values, predictors = sample.matrix("x"), list[Predictor]()
    chosen = dict(reference)
    for place, name in enumerate(sample.names("x")):
        column = sample.table.column(name)
        if name not in chosen and not column.is_factor:
            predictors.append(Predictor(name))
            continue
        every = levels(sample.table, name)
        codes = column.level_codes[sample.rows].astype(int)
        present = np.bincount(codes, minlength=len(every)) > 0
        is_first = not any(each.levels for each in predictors)
        is_indicator = not column.is_numeric and len(every) == 2 and not (splits and is_first)
        if not is_indicator:
            every = tuple(level for level, used in zip(every, present, strict=True) if used)
            codes = np.cumsum(present)[codes] - 1
        if len(every) < 2:
            raise InputError(
                f"Every row used has {name} = {every[0]}, so there are no groups to compare; "
                "remove this predictor."
            )
        values[:, place] = codes
        first = _level(name, every, chosen.get(name, every[0]))
        predictors.append(Predictor(name, every, first, is_indicator))
    listed = tuple(predictors)
    for name in chosen:
        _place(listed, name, "reference")
    places = [[_place(listed, name, "interactions") for name in pair] for pair in interactions]
    pairs = tuple((min(pair), max(pair)) for pair in places)
    is_plain = not pairs and not any(each.levels for each in listed)
    terms = Terms(listed, pairs, 1 if is_plain else degree, intercept)
    return ModelDesign(terms, values)


def _place(predictors: tuple[Predictor, ...], name: str, key: str) -> int:
    names = [each.name for each in predictors]
    if name not in names:
        raise InputError(
            f"The setting {key} names {name!r}, which is not a predictor; "
            f"add it to x, or choose from {', '.join(names)}."
        )
    return names.index(name)


def _level(name: str, found: tuple[str, ...], value: Any) -> int:
    label = value if isinstance(value, str) else f"{value:.15g}"
    if label not in found:
        raise InputError(
            f"No row used has {name} = {label!r}; choose from {', '.join(found[:12])}."
        )
    return found.index(label)
