import numpy as np
import pytest

import estimgui
from estimgui.model.evaluate import prepare
from estimgui.model.sources import ColumnChoice, ColumnsChoice
from estimgui.panels import REGISTRY
from estimgui.session.state import Session
from estimgui.tables.identifiers import is_identifier
from estimgui.tables.table import Column, Table

RNG = np.random.default_rng(4)
COUNTER = np.arange(1, 21)
MATRIC = 20_200_000 + RNG.choice(90_000, 20, replace=False)
HEIGHTS = RNG.normal(170, 7, 20).round(1)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Student", COUNTER, True),
        ("Öğrenci No", [1, 2, 3, 4], True),
        ("Unnamed: 0", [0, 1, 2], True),
        ("mwanafunzi", RNG.permutation(COUNTER), True),
        ("mwanafunzi", np.delete(COUNTER, [3, 9, 10]), True),
        ("mwanafunzi", COUNTER + 1000, True),
        ("nambari", MATRIC, True),
        ("simu", RNG.integers(7 * 10**9, 8 * 10**9, 12), True),
        ("subjectID", [7, 7, 12, 12, 31, 31], True),
        ("name", ["Ann", "Bo", "Cy", "Di"], True),
        ("hours", COUNTER, False),
        ("saa", [1, 2, 3, 4, 5], False),
        ("Dosis (mg)", COUNTER, False),
        ("mwaka", COUNTER + 2000, False),
        ("population", MATRIC, False),
        ("watu", [8_336_817, 3_979_576, 2_693_976, 2_320_268, 1_680_992], False),
        ("bei", [2_050_000, 2_015_000, 2_099_000, 2_020_000, 2_075_000], False),
        ("number", [3, 17, 8, 0, 41], False),
        ("student", [0, 1, 1, 0], False),
        ("index", [101.5, 103.2, 99.8], False),
        ("group", ["a", "b", "a", "b"], False),
    ],
)
def test_an_identifier_is_known_by_its_values_and_its_name(name, cells, expected):
    assert is_identifier(Column.from_cells(name, cells)) == expected


@pytest.mark.parametrize("panel", REGISTRY.titles)
def test_no_view_chooses_an_identifier(panel):
    real = {name: RNG.normal(size=20) for name in "abc"} | {"passed": COUNTER % 2}
    table = Table.from_columns({"Student": COUNTER, **real, "matric": MATRIC})
    for view in REGISTRY.panel(panel).data_views():
        session = Session(REGISTRY, panel).at(panel, view.id)
        session = session.with_settings(session.settings.changed({"source": "table"}))
        filled, sample = prepare(session.with_table(table).at(panel, view.id).settings, table)
        assert any(isinstance(s, ColumnChoice | ColumnsChoice) for s in filled.applying.values())
        assert {name for names in sample.chosen.values() for name in names} <= real.keys()
        assert [notice.id for notice in sample.notices].count("identifier_not_used") == 2


def test_an_identifier_that_is_named_is_used_without_a_notice():
    report = estimgui.run("bootstrap", data={"Student": COUNTER, "height": HEIGHTS}, x="Student")
    assert report.quantities["estimate"] == 10.5
    assert not [notice for notice in report.notices if notice.id.startswith("identifier")]


def test_row_numbers_are_the_predictor_when_nothing_else_is_left():
    report = estimgui.run("ols", view="hand", data={"Student": COUNTER, "height": HEIGHTS})
    assert (report.settings["x"], report.settings["y"]) == ("Student", "height")
    assert "identifier_used" in [notice.id for notice in report.notices]
