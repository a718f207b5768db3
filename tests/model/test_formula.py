import pytest

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.fields import Choice
from estimgui.model.formula import Formula
from estimgui.model.settings import Settings
from estimgui.tables.table import Table
from estimgui.text.messages import InputError


class Own(Settings):
    letter = Choice("a", "Letter", "The parameter.", {"a": "a", "b": "b"})
    curve = Formula("a x", "Curve", "A curve.", lambda s: Vocabulary(("x", s.letter)))
    rows = Formula("", "Rows", "A condition.", Vocabulary(), optional=True, columns=True)


def test_the_text_is_the_saved_form():
    settings = Own({"curve": " a x² "})
    assert settings.plain()["curve"] == "a x²"
    assert Own(settings.plain()) == settings
    assert Own.curve.read(settings)({"a": 2, "x": 3}) == 18
    assert Own({"curve": 2.5}).curve == "2.5"


@pytest.mark.parametrize("value", ["a (x", "", None, ["x"], "x" * 2000])
def test_bad_text_is_refused_by_name(value):
    with pytest.raises(InputError, match=r"Curve \(curve\)"):
        Own({"curve": value})


def test_the_names_and_the_formula_may_change_in_either_order():
    renamed = Own().changed({"letter": "b"})
    with pytest.raises(InputError, match=r"Curve \(curve\): “a” is not a known name"):
        Own.curve.read(renamed)
    assert renamed.changed({"curve": "b x"}) == Own({"curve": "b x"}).changed({"letter": "b"})


def test_columns_are_names():
    table = Table.from_columns({"age": [30, 50, 60], "arm": ["low", "high", None]})
    condition = Own.rows.read(Own({"rows": 'age > 40 and arm != "low"'}), table)
    values = {"age": table.column("age").numbers, "arm": table.column("arm").labels}
    assert (condition(values) == 1).tolist() == [False, True, False]
