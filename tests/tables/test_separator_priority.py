"""Which separator wins when a file could be split by two."""

from itertools import combinations

import pytest

from estimgui.tables.reader import read_text
from estimgui.tables.separators import detect

RAREST_IN_TEXT_FIRST = "\t;|,"


@pytest.mark.parametrize(("winner", "loser"), list(combinations(RAREST_IN_TEXT_FIRST, 2)))
def test_in_a_tie_the_mark_that_is_rarer_in_text_separates(winner, loser):
    rows = [("name", "town", "land"), ("Ann", "Oslo", "Norway"), ("Bo", "Lund", "Sweden")]
    assert detect([f"{a}{winner}{b}{loser}{c}" for a, b, c in rows]) == winner
    assert detect([f"{a}{loser}{b}{winner}{c}" for a, b, c in rows]) == winner


@pytest.mark.parametrize(("rarer", "commoner"), list(combinations(RAREST_IN_TEXT_FIRST, 2)))
def test_whole_numbers_count_for_more_than_the_order(rarer, commoner):
    assert detect([f"a{rarer}b{commoner}{cell}" for cell in ("mass", "12", "15")]) == commoner


@pytest.mark.parametrize(("rarer", "commoner"), list(combinations(RAREST_IN_TEXT_FIRST, 2)))
def test_even_rows_count_for_more_than_the_order(rarer, commoner):
    towns = ["town", f"Oslo{rarer}Bergen", f"Lund{rarer}Kiruna", f"Pisa{rarer}Rome"]
    assert detect([f"name{commoner}{town}" for town in towns]) == commoner


def test_whole_numbers_count_for_more_than_even_rows():
    assert detect(["a;b,mass", "a;b,12", "a;b,15,late"]) == ","


def test_a_comma_in_every_name_stays_in_its_cell():
    reading = read_text("surname, name;group\nLee, Ann;red\nRoy, Bo;blue\nWu, Cy;red\n")
    assert reading.table.to_columns() == {
        "surname, name": ["Lee, Ann", "Roy, Bo", "Wu, Cy"],
        "group": ["red", "blue", "red"],
    }
