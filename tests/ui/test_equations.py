from estimgui.scene.equations import Line, equations
from estimgui.scene.hiding import without_answer
from estimgui.scene.scene import Scene
from estimgui.ui.export.figure import Figure
from estimgui.ui.page.stage import Stage
from estimgui.ui.theme import Theme

LINES = [Line("Loss", "J = x^2"), Line("Slope", "g =", "2x")]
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
