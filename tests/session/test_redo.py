"""Redo returns to what was undone, until a new edit takes its place."""

import pytest

from estimgui.panels import REGISTRY
from estimgui.session.state import History, Session


def with_seed(history, seed):
    return history.present.with_settings(history.present.settings.changed({"seed": seed}))


@pytest.fixture
def undone():
    history = History(Session(REGISTRY, "ols"))
    history.record(with_seed(history, 2))
    history.record(with_seed(history, 3))
    history.undo()
    return history


@pytest.mark.parametrize("merge", [False, True])
def test_a_new_edit_clears_redo(undone, merge):
    undone.record(with_seed(undone, 9), merge=merge)
    assert not undone.can_redo
    undone.redo()
    assert undone.present.settings.seed == 9


def test_going_to_another_tab_keeps_redo(undone):
    undone.record(undone.present.at("bayes"))
    undone.redo()
    assert (undone.present.panel, undone.present.settings.seed) == ("ols", 3)


def test_the_redo_key_does_nothing_after_a_new_edit(new_user):
    user = new_user("ols").open("ols", "collinearity")
    user.slide("n", 0.9)
    user.keys("Ctrl+Z")
    user.slide("n", 0.1)
    edited = user.settings
    user.keys("Ctrl+Shift+Z")
    assert user.settings == edited
    user.keys("Ctrl+Z")
    user.keys("Ctrl+Shift+Z")
    assert user.settings == edited
