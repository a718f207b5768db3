import random
import subprocess
import sys

import numpy as np
import pytest

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.expression import check_syntax, parse
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.formulas.words import FUNCTIONS, completions

PLAIN = Vocabulary(("x", "y", "p", "n", "lambda", "sigma", "beta0", "height (cm)", "b[1]"))
TABLE = Vocabulary(("theta",), samples=("x", "crp", "height (cm)"), texts=("arm",))

SAME = """
-x^2 :: -(x^2)
2^-x :: 2^(-x)
2^3^2 :: 2^(3^2)
2x^2 :: 2*(x^2)
3(x − 1) :: 3*(x-1)
2 sigma^2 :: 2*(σ**2)
x(1-x) :: x*(1-x)
n(n+1)/2 :: (n*(n+1))/2
lambda x :: λ*x
λx^2 :: lambda*(x^2)
2πσ² :: (2*pi)*(sigma^2)
β₀ :: beta0
p^x(1-p)^(n-x) :: (p^x)*((1-p)^(n-x))
x^2 y :: (x^2)*y
2e :: 2*e
2e-3 :: 0.002
2e - 3 :: (2*e)-3
2e^-x :: 2*(e^(-x))
e^{-x} :: e^(-x)
x × y · 2 ÷ 3 :: ((x*y)*2)/3
√x + √(2x) y :: sqrt(x) + sqrt(2*x)*y
|x - |y|| :: abs(x-abs(y))
2|x||y| :: (2*abs(x))*abs(y)
x!/(n-x)! :: factorial(x)/factorial(n-x)
ln(x) :: log(x)
Γ(x) :: gamma(x)
0 < x ≤ 1 :: (0<x) and (x<=1)
x = 1 or not y == 2 AND p ≠ 3 :: (x==1) or ((not (y=2)) and (p!=3))
if x > 0 then x else -x :: if(x>0, x, -x)
if (x > 0) then 1 else 2 :: 1 if x>0 else 2
x - y - p :: (x-y)-p
x / y / p :: (x/y)/p
5% + ½ :: 0.05 + 0.5
2`height (cm)` b[1] :: (2*`height (cm)`)*`b[1]`
"""


@pytest.mark.parametrize("line", SAME.strip().splitlines())
def test_it_reads_as_students_write(line):
    typed, plain = line.split(" :: ")
    assert parse(typed, PLAIN) == parse(plain, PLAIN)
    check_syntax(typed)


@pytest.mark.parametrize(
    ("text", "marked", "suggestions"),
    [
        ("1 + 1/2x", "1/2x", ("1/(2x)", "(1/2) * x")),
        ("x/2 sigma^2", "x/2 sigma^2", ("x/(2 sigma^2)", "(x/2) * sigma^2")),
        ("e^-λx", "e^-λx", ("e^(-λx)", "e^-λ * x")),
        ("e^2 x", "e^2 x", ("e^(2 x)", "e^2 * x")),
        ("2^3x", "2^3x", ("2^(3x)", "2^3 * x")),
        ("√2π", "√2π", ("√(2π)", "√2 * π")),
        ("p * epx(-p x)", "epx", ("exp",)),
        ("2 sigam", "sigam", ("sigma",)),
        ("X + 1", "X", ("x",)),
        ("px", "px", ("p * x",)),
        ("height / 2", "height", ("`height (cm)`",)),
        ("0,5 x", "0,5", ("0.5",)),
        ("max(x, 0,5)", "0,5", ("0.5",)),
        ("1,500 x", "1,500", ("1.500", "1500")),
        ("x 2", "x 2", ("x * 2",)),
        ("(x + 1))", ")", ("",)),
        ("(x + 1]", "]", (")",)),
        ("exp(x", "(", ()),
        ("x +", "+", ()),
        ("x * / 2", "/", ()),
        ("ln x", "ln", ()),
        ("x[1]", "x[1]", ("`b[1]`",)),
        ("x % y", "%", ("",)),
        ("choose(x)", "choose(x)", ()),
        ("x * 9^9^9^9", "9^9^9", ()),
        ("factorial(10^9)", "factorial(10^9)", ()),
        ("x + 1/(2-2)", "1/(2-2)", ()),
        ("mean(x)", "mean(x)", ()),
    ],
)
def test_a_fault_has_its_place_and_corrections_that_parse(text, marked, suggestions):
    with pytest.raises(FormulaError) as caught:
        parse(text, PLAIN)
    start, end = caught.value.place
    assert (text[start:end], caught.value.suggestions) == (marked, suggestions)
    for suggestion in suggestions if marked != "%" else ():
        parse(text[:start] + suggestion + text[end:], PLAIN)


@pytest.mark.parametrize(
    ("text", "vocabulary", "words"),
    [
        ("log(cpr)", TABLE, "did you mean crp"),
        ("std(x)", TABLE, "did you mean sd"),
        ("arm + 1", TABLE, "is text"),
        ("arm = 1", TABLE, "compares text with a number"),
        ('arm = "high', TABLE, "not closed"),
        ("mean(theta)", TABLE, "no sample"),
        ("quantile(x, 25)", TABLE, "from 0 to 1"),
        ("x - mean(x)", Vocabulary(samples=("x",), gives="statistic"), "each row"),
        ("x + 1", Vocabulary(samples=("x",), gives="condition"), "not a condition"),
        ("a + b + c", Vocabulary(free=2), "“c” is one variable too many"),
        ("gamma(1 - x)", Vocabulary(("x", "gamma")), "two ways"),
        ("__import__('os').getcwd()", PLAIN, "no meaning"),
        ("(" * 400 + "x" + ")" * 400, PLAIN, "too deeply"),
        ("-" * 900 + "x", PLAIN, "too deeply"),
        ("x " * 400, PLAIN, "too deeply"),
        ("x" * 10**6, PLAIN, "too long"),
        ("(0<" * 18 + "x" + "<1)" * 18, PLAIN, "too many parts"),
        (" ", PLAIN, "empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(text, vocabulary, words):
    with pytest.raises(FormulaError, match=words):
        parse(text, vocabulary)


def test_free_letters_are_spelled_out_and_sorted():
    assert parse("θ^2 + 10(b - theta)^2", Vocabulary(free=2)).names == ("b", "theta")


def test_a_declared_name_hides_a_constant():
    assert parse("e + pi", Vocabulary(("e", "pi")))({"e": 1, "pi": 2}) == 3


def test_completions_put_names_before_functions():
    assert completions("c", TABLE)[:2] == ["crp", "ceil("]
    assert completions("`he", TABLE) == ["`height (cm)`"]
    assert "mean(" not in completions("me", PLAIN)


def test_any_text_is_computed_or_refused_with_a_place():
    rng = random.Random(1)
    pieces = [*"+-*/^()[]|,.!<=²√½%`\"' e2 0λπ𝑥\\{\x00", "and", "not", " if ", " else ", "1e308"]
    pieces += ["x", "crp", "arm", "theta", '"a"', "n", "(x)", "inf", "2", " x "] * 6
    pieces += [*(f"{name}(" for name in FUNCTIONS), *")" * 12]
    values = {"x": [1.0, -2, np.nan], "crp": [0, 1, 2], "arm": ["a", "", "b"], "theta": 0.5}
    computed = 0
    for _ in range(6000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            expression = parse(text, TABLE)
        except FormulaError as error:
            assert 0 <= error.place[0] <= error.place[1] <= len(text), text
            assert str(error).endswith((".", "?")), text
            continue
        check_syntax(text)
        assert expression(values).shape == expression.log()(values).shape, text
        assert expression.latex()
        computed += 1
    assert computed > 200


def test_libraries_load_only_when_they_are_needed():
    script = """
import sys
from estimgui.model.formula import Formula, Settings, Vocabulary
class Own(Settings):
    curve = Formula("x^2", "Curve", "A curve.", Vocabulary(("x",)))
settings = Own()
assert "lark" not in sys.modules
curve = Own.curve.read(settings).log()
curve({"x": 1}), curve.latex()
assert "lark" in sys.modules and "sympy" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
