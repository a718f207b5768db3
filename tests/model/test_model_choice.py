import pytest

import estimgui
from estimgui.model.evaluate import evaluate
from estimgui.panels import REGISTRY
from estimgui.session import commands
from estimgui.session.state import Session
from estimgui.tables.table import Table
from estimgui.ui.store import Display, Store
from estimgui.ui.theme import Theme

COIN = [0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1]
GOALS = [0, 1, 3, 2, 0, 1, 4, 2, 1, 0, 2, 1]
HEIGHTS = [165, 173, 177, 171, 164, 163, 166, 172, 162, 168, 169, 174]
TABLE = Table.from_columns({"coin": COIN, "goals": GOALS, "height": HEIGHTS})


@pytest.mark.parametrize(
    ("cells", "family"),
    [(COIN, "bernoulli"), (["yes", "no"], "bernoulli"), (GOALS, "poisson"), (HEIGHTS, "normal")],
)
def test_the_model_suits_the_table(cells, family):
    assert estimgui.run("likelihood", data={"x": cells}).settings["family"] == family
    session = Session(REGISTRY, "bayes").with_table(Table.from_columns({"x": cells}))
    assert session.settings.kind.family.key == family


def test_a_yes_no_outcome_gets_a_logistic_fit():
    assert estimgui.run("losses", data={"x": HEIGHTS, "y": COIN}).settings["noise"] == "bernoulli"


def test_a_named_model_stands():
    assert (
        estimgui.run("likelihood", data={"x": COIN}, family="normal").settings["family"] == "normal"
    )


def test_other_settings_are_checked_against_the_chosen_model():
    assert estimgui.run("likelihood", data={"x": HEIGHTS}, guess=170).settings["guess"] == 170


@pytest.mark.parametrize(("family", "after"), [("gamma", "gamma"), ("poisson", "normal")])
def test_a_model_is_kept_only_if_it_suits(family, after):
    session = Session(REGISTRY, "likelihood")
    session = session.with_settings(session.settings.changed({"family": family}))
    assert session.with_table(Table.from_columns({"x": HEIGHTS})).settings.family == after


def test_the_model_follows_a_chosen_column_or_data_set(qapp):
    store = Store(Session(REGISTRY, "bayes").with_table(TABLE), Display(Theme()), None)
    for changes, family in [
        ({"x": "goals"}, "poisson"),
        ({"x": "height"}, "normal"),
        ({"x": "coin"}, "bernoulli"),
        ({"source": "example", "example": "air_conditioning"}, "normal"),
    ]:
        store.change(**changes)
        assert store.session.settings.kind.family.key == family
        assert changes.items() <= store.session.settings.values().items()


def test_a_copied_command_keeps_a_model_that_the_data_would_not_get(capsys):
    table = Table.from_columns({"x": HEIGHTS, "y": COIN})
    session = Session(REGISTRY, "losses").with_table(table)
    session = session.with_settings(session.settings.changed({"noise": "normal"}))
    exec(commands.python(session))
    shown = evaluate(session.view, session.settings, table).quantities
    assert capsys.readouterr().out == f"{shown}\n"
