import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit, QTableWidget

from estimgui import api
from estimgui.scene.marks import Text
from estimgui.scene.output import Request, compute_output


def product(user):
    marks = user.pane(2).chart.marks
    return " ".join(mark.text for mark in marks if isinstance(mark, Text))


def test_a_class_enters_its_tosses_and_sees_their_product(new_user):
    user = new_user("likelihood").type("guess", "0.6").press("Clear the tosses")
    user.control(QComboBox, "preset").setFocus()
    user.keys("H").keys("T").press("Add heads (H)")
    assert user.pane(0).chart.x.categories == ("Tails (0)", "Heads (1)")
    assert product(user) == "H T H 0.6 × 0.4 × 0.6 ≈ 0.144"
    assert user.quantities["mle"] == pytest.approx([2 / 3])
    assert "0.144" not in product(user.keys("F6"))


def test_a_die_is_not_a_coin(new_user):
    user = new_user("likelihood").open("likelihood", preset="die").keys("H")
    assert user.pane(0).chart.x.label == "six" and user.quantities["n"] == 60


@pytest.mark.parametrize(("name", "is_coin"), [("x", False), ("toss", True)])
def test_other_zeros_and_ones_are_a_coin_only_by_name(name, is_coin):
    for panel in "likelihood", "bayes":
        given = {"source": "typed", "typed": {name: [0, 0, 1, 0]}}
        scene = compute_output(Request(*api.configure(panel, None, None, given), None)).scene
        assert any("heads" in action.label for action in scene.actions) == is_coin


def test_tosses_update_the_posterior_from_totals(new_user):
    user = new_user("bayes").open("bayes", "posterior").keys("H").keys("H").keys("T")
    assert (user.settings.trials, user.settings.successes) == (13, 9)


def test_a_field_or_table_keeps_the_letters_typed_in_it(new_user):
    user = new_user("likelihood")
    (field := user.control(QLineEdit, "guess")).setFocus()
    user.keys("H")
    assert "h" in field.text().lower() and user.quantities["n"] == 10
    field.undo()
    (table := QTableWidget(1, 1, user.window)).show()
    table.setFocus()
    assert user.keys("T").quantities["n"] == 10
