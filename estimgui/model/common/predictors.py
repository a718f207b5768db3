"""Settings that say how the predictors `x` enter a model: as factors, in pairs, at which values."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from estimgui.model.settings import Settings
from estimgui.model.sources import ORIGIN, Named

Pairs = tuple[tuple[str, Any], ...]
MOST_PAIRS = 200


@dataclass(eq=False, kw_only=True)
class AboutPredictors(Named):
    """Pairs that name predictors. In the window, a pair goes when its predictor is unticked."""

    follows: tuple[str, ...] = (*ORIGIN, "y")

    def named_in(self, pair: tuple[str, Any]) -> tuple[str, ...]:
        return pair[:1]

    def read(self, value: object) -> Pairs | None:
        """None if it has the wrong form."""
        raise NotImplementedError

    def check(self, value: object, settings: Settings, fit: bool) -> Pairs:
        pairs = () if isinstance(value, str | list | tuple) and not value else self.read(value)
        if pairs is None or len(pairs) > MOST_PAIRS:
            raise self.refusal(value, settings)
        chosen = set(getattr(settings, "x"))  # noqa: B009
        return tuple(p for p in pairs if not (fit and chosen) or chosen >= set(self.named_in(p)))

    def renamed(self, pairs: Pairs, now: Callable[[str], str]) -> Pairs:
        """`now` gives each column's new name, which is empty if the column is gone."""
        return tuple(
            (now(a), now(b) if self.named_in((a, b))[1:] else b)
            for a, b in pairs
            if all(map(now, self.named_in((a, b))))
        )


class Interactions(AboutPredictors):
    def named_in(self, pair: tuple[str, Any]) -> tuple[str, ...]:
        return pair

    def read(self, value: object) -> Pairs | None:
        if not isinstance(value, list | tuple):
            return None
        pairs: dict[frozenset[str], tuple[str, str]] = {}
        for names in value:
            if not isinstance(names, list | tuple) or len(names) != 2 or names[0] == names[1]:
                return None
            pair = str(names[0]), str(names[1])
            pairs.setdefault(frozenset(pair), pair)
        return tuple(pairs.values())

    def describe(self, settings: Settings) -> str:
        return 'a list of pairs of different predictors, such as [["age", "arm"]]'

    def plain(self, value: Pairs) -> object:
        return [list(pair) for pair in value]


class _ValueForEach(AboutPredictors):
    def read(self, value: object) -> Pairs | None:
        if isinstance(value, tuple) and all(isinstance(p, tuple) and len(p) == 2 for p in value):
            value = dict(value)
        if not isinstance(value, Mapping):
            return None
        pairs = []
        for name, given in value.items():
            cell = given[0] if isinstance(given, list) and len(given) == 1 else given
            is_number = isinstance(cell, int | float) and abs(cell) < 1e300 and math.isfinite(cell)
            if isinstance(cell, bool) or not (is_number or isinstance(cell, str)):
                return None
            pairs.append((str(name), float(cell) if is_number else cell))
        return tuple(pairs)

    def plain(self, value: Pairs) -> object:
        return dict(value)


class ReferenceLevels(_ValueForEach):
    """To name a level of a column of numbers is to make that column a factor."""

    def describe(self, settings: Settings) -> str:
        return 'a level for some predictors, such as {"arm": "placebo"}'


class PredictorValues(_ValueForEach):
    def is_shown(self, settings: Settings) -> bool:
        # A button under the charts starts a prediction.
        return self.key in settings.applying and bool(settings.values()[self.key])

    def describe(self, settings: Settings) -> str:
        return 'a value for some predictors, such as {"age": 52, "arm": "low"}'


def interactions_setting() -> Interactions:
    return Interactions(
        (),
        "Interactions",
        "Let the effect of one predictor depend on the other. With a number and a factor, each "
        "group gets its own slope.",
        follows=ORIGIN,
        when=lambda s: len(s.x) > 1 or bool(s.interactions),
        more=lambda s: len(s.x) > 4,
    )


def reference_setting() -> ReferenceLevels:
    return ReferenceLevels(
        (),
        "Reference levels",
        "The group that the other groups are compared with. Choose one for a column of numbers "
        "to treat its values as groups.",
        more=True,
    )


def at_setting() -> PredictorValues:
    return PredictorValues(
        (),
        "Predict at",
        "The values to predict at. A predictor that is not set is at its mean or reference level.",
    )
