"""With other data, a view keeps its model if that suits them, and else takes one that does."""

from contextlib import suppress
from functools import cache
from typing import TypeVar

import numpy as np

from estimgui.model.column_choice import has_preferred_columns
from estimgui.model.evaluate import prepare
from estimgui.model.fields import Choice
from estimgui.model.settings import Changes, Settings, resolve
from estimgui.model.sources import ORIGIN, DataSettings, ModelRule, named_keys
from estimgui.stats.arrays import Floats
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

S = TypeVar("S", bound=Settings)


def with_suitable_model(settings: S, changes: Changes, own: Table | None) -> Changes:
    """`changes`, and another model if they choose data that the model in `settings` does not suit.

    A model that `changes` name always stands.
    """
    if not isinstance(settings, DataSettings) or (rule := settings.model_rule) is None:
        return changes
    data_keys = _data_keys(type(settings))  # type: ignore[arg-type]
    choice = {key: changes[key] for key in data_keys if key in changes}
    if rule.key in changes or not choice:
        return changes
    # The other changes wait, since their limits may depend on the model.
    turned = settings.changed(choice, fit=True)
    if turned.source == "simulated" or not (turned.uses_data() or turned.source == "table"):
        return changes
    values = _modelled_values(turned, rule, own)
    implied = next((model for key, model in rule.implied if key in changes), None)
    if not implied and turned.uses_data() and len(values) and rule.suits(turned, values):
        return changes
    if not len(values) and turned.uses_data():
        return changes  # Nothing can be read, and evaluating will say why.
    model = implied or _model_for(values, rule, turned)
    # A new model would otherwise bring its own example, typed numbers and columns.
    kept = {key: turned.values()[key] for key in data_keys if key in turned.applying}
    return {**kept, **changes, rule.key: model}


@cache
def _data_keys(kind: type[Settings]) -> tuple[str, ...]:
    return *ORIGIN, "typed", *named_keys(kind)


def suits(settings: Settings, table: Table) -> bool:
    """Whether the view finds the columns and the model it needs. Too few columns raise."""
    if not has_preferred_columns(settings, table):
        return False
    if not isinstance(settings, DataSettings) or (rule := settings.model_rule) is None:
        return True
    return rule.suits(settings, _modelled_values(settings, rule, table))


def _modelled_values(settings: DataSettings, rule: ModelRule, own: Table | None) -> Floats:
    with suppress(InputError):
        sample = prepare(settings, own)[1]
        if sample.names(rule.column):
            return sample[rule.column]
    return np.empty(0)


def _model_for(values: Floats, rule: ModelRule, settings: Settings) -> str:
    # The families load scipy, which the first frame does not need.
    from estimgui.stats.families.suitability import is_yes_no, looks_poisson

    chooser = settings.declared[rule.key]
    assert isinstance(chooser, Choice)
    model = rule.yes_no if is_yes_no(values) else rule.counts if looks_poisson(values) else None
    return model if model and model in resolve(chooser.options, settings) else rule.measurements
