import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estimgui.model.evaluate import prepare
from estimgui.model.fields import Choice, Integer, Number, Scale, Vector
from estimgui.model.settings import Settings
from estimgui.model.sources import ColumnChoice, ColumnsChoice, DataSettings
from estimgui.scene.slider_stops import slider_stops
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.text.numbers import show
from estimgui.text.typed_numbers import typed_number


class Coin(Settings):
    kind = Choice("one", "Kind", "", {"one": "One", "two": "Two"})
    heads = Integer(7, "Heads", "", lambda s: Scale((0, s.tosses), why="the tosses"))
    tosses = Integer(10, "Tosses", "", Scale((0, 100), (0, 10**6)))
    rate = Number(0.5, "Rate", "", Scale((0, 1)))
    start = Vector(
        lambda s: [1] if s.kind == "one" else [1, 2],
        "Start",
        "",
        lambda s: [Scale((0, 9), label=name) for name in "ab"[: 1 + (s.kind == "two")]],
        follows=("kind",),
    )


class Fit(DataSettings):
    x = ColumnsChoice((), "x", "", take=2)
    y = ColumnChoice("", "y", "", last=True)


TABLE = Table.from_columns(
    {"kind": ["a", "b", "c", "a"], "u": [1, 2, None, 4], "v": [5, 6, 7, 8], "w": [9, "?", 1, 2]}
)


@pytest.mark.parametrize("text", ["0.7", "0,7", "70%", "7/10", " 7e-1 ", ",7", "70 %", "+.70"])
def test_the_ways_to_type_seven_tenths(text):
    assert typed_number(text) == pytest.approx(0.7)


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1/0", "1/2/3", "1,2,3", "1_0", "x"])
def test_what_is_not_a_number(text):
    assert typed_number(text) is None


def test_a_whole_number_may_have_thousands_marks():
    assert Coin({"tosses": "10,000"}).tosses == Coin({"tosses": "10 000"}).tosses == 10_000
    with pytest.raises(InputError, match=r"can mean 0\.01 or 1e-05"):
        Coin({"rate": "1,000/100000"})
    assert Coin({"rate": "0,125"}).rate == 0.125


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"heads": 11}, "the tosses"),
        ({"tosses": 3}, "not 7"),
        ({"tosses": 2.5}, "2.5"),
        ({"rate": float("nan")}, "nan"),
        ({"rate": True}, "True"),
        ({"kind": "three"}, "one, two"),
        ({"start": [1, 2]}, "start"),
        ({"rat": 1}, "try rate"),
    ],
)
def test_refusals_name_the_value_and_the_mend(given, named):
    with pytest.raises(InputError, match=named):
        Coin(given)


def test_a_drag_is_moved_into_range_and_takes_dependants_along():
    moved = Coin().changed({"tosses": 3.4, "rate": 7}, fit=True)
    assert (moved.tosses, moved.heads, moved.rate) == (3, 3, 1)


def test_a_follower_starts_afresh_unless_it_is_given():
    mine = Coin({"start": [5]})
    assert mine.changed({"kind": "one"}).start == (5,)
    assert mine.changed({"kind": "two"}).start == (1, 2)
    assert mine.changed({"kind": "two", "start": [3, 4]}).start == (3, 4)


def test_settings_are_frozen_and_survive_their_plain_form():
    with pytest.raises(AttributeError):
        Coin().rate = 1
    assert Coin(Coin({"kind": "two"}).plain()) == Coin({"kind": "two"}) != Coin()


def test_columns_are_chosen_and_whole_rows_are_dropped():
    filled, sample = prepare(Fit({"source": "table"}), TABLE)
    assert (filled.x, filled.y) == (("u", "v"), "w")
    assert sample.matrix("x").tolist() == [[1, 5], [4, 8]]
    assert "2 rows" in sample.notices[0].text and "rows 2; 3" in sample.notices[0].text


def test_rows_are_filtered_by_a_group():
    asked = {"source": "table", "x": "v", "y": "u", "filter_by": "kind", "filter_value": "a"}
    assert prepare(Fit(asked), TABLE)[1]["y"].tolist() == [1, 4]
    with pytest.raises(InputError, match="a, b, c"):
        prepare(Fit({**asked, "filter_value": "z"}), TABLE)


def test_dragging_a_typed_point_keeps_the_cells_that_are_not_in_use():
    start = Fit({"source": "typed", "typed": TABLE.to_columns()})
    moved = start.changed(prepare(start, None)[1].moved(1, y=3.5))
    assert moved.typed.table.to_columns() == {**TABLE.to_columns(), "w": [9, "?", 1, 3.5]}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.7, "0.7"),
        (0.70004, "0.700"),
        (-45699.095, "−45,699"),
        (4.349e12, "4.35×10¹²"),
        (0.99996, "1.00"),
        (1e-6, "1×10⁻⁶"),
        (float("nan"), "undefined"),
    ],
)
def test_numbers_for_reading(value, text):
    assert show(value) == text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(1e-9, 1e9), st.floats(1.001, 1e6), st.booleans(), st.booleans())
def test_slider_stops_rise_within_the_span(low, factor, log, whole):
    low = max(1, round(low)) if whole else low
    high = max(low + 1, round(low * factor)) if whole else low * factor
    stops = slider_stops(Scale((low, high), log=log), whole)
    assert list(stops) == sorted(set(stops))
    assert (stops[0], stops[-1]) == (low, high)


def test_a_log_slider_stops_at_round_numbers():
    assert {0, 0.001, 0.01, 0.1, 0.5, 1} <= set(slider_stops(Scale((1e-3, 2), (0, 9), True), False))
