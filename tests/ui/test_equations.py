import pytest

from estimgui.panels import REGISTRY
from estimgui.scene.equations import Equation, equations
from estimgui.scene.hiding import without_answer
from estimgui.scene.scene import Scene
from estimgui.session.state import Session
from estimgui.ui.export.figure import Figure
from estimgui.ui.page.stage import Stage
from estimgui.ui.prose.formulas import typeset
from estimgui.ui.prose.live_formulas import JoinedFormula, pieces_of, typeset_pieces
from estimgui.ui.store import Display, Store
from estimgui.ui.theme import Theme

LINES = [Equation("Loss", "J = x^2"), Equation("Slope", "g =", "2x")]
SCENE = Scene(equations("steps", "The gradient", LINES), (), ())


def test_lines_are_spoken_without_a_hidden_answer(qtbot):
    qtbot.addWidget(stage := Stage(Theme(False, 1), None, None))
    stage.show_scene(SCENE)
    said = "Loss: J equals x squared. Slope: g equals {}."
    assert stage.panes[0].accessibleDescription() == said.format("2 x")
    stage.show_scene(without_answer(SCENE))
    assert stage.panes[0].accessibleDescription() == said.format("?")


def test_an_exported_drawing_has_the_glyphs_as_outlines(qapp):
    shorter = Scene(equations("steps", "The gradient", LINES[:1]), (), ())
    whole, part = (Figure(each).encoded(".svg") for each in (SCENE, shorter))
    assert whole.count(b"<path") >= part.count(b"<path") + 4
    assert b"<image" not in whole


@pytest.mark.parametrize(
    "latex",
    [
        r"r = \frac{L(0.25)}{L(\theta)} = 0.417 \times 1.02 = 3.31 \times 10^{-5}",
        r"-12 x + 0.25 \left(x - 1.5\right)^2 + 20 \sin(x) - 1.5^2",
        r"u = 0.123 < r \quad \text{Accept 100}",
    ],
)
def test_a_formula_in_pieces_has_the_size_of_the_whole(qapp, latex):
    pieces = typeset_pieces(latex)
    joined = JoinedFormula(pieces, "#000").size()
    whole = JoinedFormula([pieces[0], typeset(latex, False)], "#000").size()
    assert len(pieces) > 5
    assert joined.toTuple() == pytest.approx(whole.toTuple(), rel=0.01)


def test_new_digits_need_no_new_pieces():
    assert set(pieces_of("u = 0.123 < r")) == set(pieces_of("u = 3.2101 < r"))


def test_lines_stay_in_a_drag_unless_an_answer_is_hidden(qtbot):
    theme = Theme(False, 1)
    store = Store(Session(REGISTRY, "mcmc"), Display(theme), None)
    qtbot.addWidget(stage := Stage(theme, store, None))
    stage.show_scene(SCENE)
    qtbot.waitUntil(lambda: len(stage.panes[0].formulas) == 2)
    store.begin_gesture()
    slow = [Equation("Loss", r"\frac{\frac{\frac{a}{7}}{b}}{c}"), Equation("Slope", "g =", "7x")]
    stage.show_scene(scene := Scene(equations("steps", "The gradient", slow), (), ()))
    shown = stage.panes[0].formulas
    assert len(shown) == 2
    stage.show_scene(without_answer(scene))
    assert stage.panes[0].formulas is not shown
    store.end_gesture()
    stage.show_scene(without_answer(scene))
    qtbot.waitUntil(lambda: stage.panes[0].accessibleDescription().endswith("g equals ?."))
