import pytest

from estimgui.formulas.expression import parse
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.formulas.words import FUNCTIONS
from estimgui.ui.prose.formulas import typeset

NAMES = Vocabulary(
    ("a", "b", "k", "n", "mu", "sigma", "lambda", "p_1", "noise_sd", "<b>\\{ 5% & $#"),
    samples=("x", "y"),
    texts=("arm",),
)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("b + a - (a - b)", "b + a - (a - b)"),
        ("(-a)^2 - -a^2", "(-a)^{2} - (-a^{2})"),
        ("(a^b)^2 * 3", r"(a^{b})^{2} \cdot 3"),
        ("a^1/2", r"\frac{a^{1}}{2}"),
        ("2e-3 + 2e", r"0.002 + 2 \, e"),
        ("(a + b)! p_1", r"(a + b)! \, p_{1}"),
    ],
)
def test_the_picture_shows_the_reading_in_the_order_typed(text, latex):
    assert parse(text, NAMES).latex() == latex


@pytest.mark.parametrize(
    ("density", "name", "score"),
    [
        ("λ^x exp(-λ) / x!", "lambda", r"\frac{x}{λ} - 1"),
        ("exp(-(x - μ)^2 / (2σ^2)) / (σ √(2π))", "mu", r"\frac{x - μ}{σ^{2}}"),
    ],
)
def test_a_score_reads_as_in_a_textbook(density, name, score):
    assert parse(density, NAMES).log().derivative(name).latex() == score


@pytest.mark.parametrize(
    "text",
    [
        *(" + ".join([*FUNCTIONS.values()][start::4]) for start in range(4)),
        'not (0 < a <= 1 or b != 2e-9) and arm = "a}\\b"',
        "k/b * (x/b)^(k-1) * exp(-(x/b)^k)",
        "gamma(a+b) / (gamma(a) * gamma(b)) * x^(a-1) * (1-x)^(b-1)",
        "exp(-(x-a)/b - exp(-(x-a)/b)) / b",
        "noise_sd `<b>\\{ 5% & $#`",
    ],
)
def test_ziamath_draws_it(text):
    assert typeset(parse(text, NAMES).latex(), False).svg
