import pytest

from estimgui.ui.prose.markdown import Prose, formulas_in, plain_but_formulas
from estimgui.ui.theme import Theme


def shown(qtbot, markdown):
    qtbot.addWidget(prose := Prose(Theme(), None))
    prose.show_markdown(markdown)
    return prose.toPlainText()


@pytest.mark.parametrize(
    ("markdown", "text"), [("2*3*4", "2*3*4"), ("`2*3`", "2*3"), ("*so* 5", "so 5")]
)
def test_stars_between_digits_multiply(qtbot, markdown, text):
    assert shown(qtbot, markdown) == text


def test_an_option_is_plain_text_around_its_formulas(qtbot):
    option = r"*a* <b>b</b> [c](d) $x_i^2$"
    assert list(formulas_in(plain_but_formulas(option))) == [("x_i^2", True)]
    assert shown(qtbot, plain_but_formulas(option)).strip() == "*a* <b>b</b> [c](d)"
