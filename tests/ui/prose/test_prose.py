from itertools import accumulate

import pytest
from PySide6.QtSvg import QSvgRenderer

from estimgui.ui.prose.formulas import TypesetFormula, typeset
from estimgui.ui.prose.markdown import Prose, formulas_in, plain_but_formulas
from estimgui.ui.theme import Theme


def shown(qtbot, markdown):
    qtbot.addWidget(prose := Prose(Theme(), None))
    prose.show_markdown(markdown)
    qtbot.waitUntil(lambda: prose.is_complete, timeout=30_000)
    return prose.toPlainText().replace("\ufffc", "")


@pytest.mark.parametrize(
    ("markdown", "text"), [("2*3*4", "2*3*4"), ("`2*3`", "2*3"), ("*so* 5", "so 5")]
)
def test_stars_between_digits_multiply(qtbot, markdown, text):
    assert shown(qtbot, markdown) == text


def test_an_option_is_plain_text_around_its_formulas(qtbot):
    option = r"*a* <b>b</b> [c](d) $x_i^2$"
    assert list(formulas_in(plain_but_formulas(option))) == [("x_i^2", True)]
    assert shown(qtbot, plain_but_formulas(option)).strip() == "*a* <b>b</b> [c](d)"


@pytest.mark.parametrize("code", ["lm(d$y ~ d$x)", "$a$ + 2*3", "f(a$`b`, c$d)"])
@pytest.mark.parametrize("form", ["``{}``", "```r\n{}\n```", "~~~\n{}\n~~~", "    {}"])
def test_code_is_shown_as_it_was_written(qtbot, form, code):
    assert shown(qtbot, form.format(code)).strip() == code


@pytest.mark.parametrize("text", ["y~x and z~w", "y~a*b + c*d", "lm(d$y ~ d$x)"])
def test_a_model_formula_is_no_markup(qtbot, text):
    assert shown(qtbot, text) == text
    assert not list(formulas_in(plain_but_formulas(text)))


def test_formulas_between_code_spans_are_found():
    assert list(formulas_in("`d$y` is $y$, in km$^2$, and `d$x`")) == [("y", True), ("^2", True)]


def test_aligned_equations_are_typeset():
    assert typeset(r"\begin{aligned} a &= b \\ c &= d \end{aligned}", False).svg


@pytest.mark.parametrize("level", ["{%s}", r"\frac{1}{%s}", r"\sqrt{%s}", r"\left(%s\right)"])
def test_deep_nesting_is_shown_as_source(level):
    nested = list(accumulate(range(25), lambda inner, _: level % inner, initial="x"))
    assert typeset(nested[5], True).svg
    assert typeset(nested[25], True) == TypesetFormula("", nested[25])


def test_a_combining_hat_is_typeset(qtbot):
    assert list(formulas_in("The estimate θ̂ of θ, not `p̂`")) == [(r"\hat{θ}", True)]
    assert typeset(r"\hat{θ}", True).svg
    assert shown(qtbot, "The estimate θ̂ of θ") == "The estimate  of θ"


def width(latex):
    return QSvgRenderer(typeset(latex, True).svg.encode()).viewBoxF().width()


def test_a_hat_adds_no_gap_and_a_sign_is_narrower_than_a_subtraction(qtbot):
    assert width(r"\hat\theta") < 1.2 * width(r"\theta")
    assert width("x = -1") == pytest.approx(width("x = {-1}"), abs=0.5)
    assert width("(x) - 1") == pytest.approx(width("{(x)} - 1"), abs=2)


def test_no_line_can_start_with_the_comma_after_a_formula(qtbot):
    assert shown(qtbot, "Take $x$, then $y$ and z.") == "Take  then  and z."


def test_a_formula_in_plain_text_is_not_broken_across_lines(qtbot):
    qtbot.addWidget(prose := Prose(Theme(), None))
    prose.show_markdown("Divide by n − 1, or see [η = 0.9](preset:a) and `x = 1`.")
    spaced = "Divide by n_−_1, or see η_=_0.9 and x = 1."
    assert prose.document().toRawText() == spaced.replace("_", "\N{NO-BREAK SPACE}")
