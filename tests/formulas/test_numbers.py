import math
import random
import statistics

import mpmath
import numpy as np
import pytest
from scipy import stats

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.expression import parse, together
from estimgui.formulas.operations import OPERATIONS
from estimgui.formulas.vocabulary import Vocabulary

XY = Vocabulary(("x", "y"))
TABLE = Vocabulary(("mu",), samples=("x", "y"), texts=("arm",), gives="anything")
NAN = math.nan
SMOOTH = {
    **{
        name: getattr(mpmath, name)
        for name in ("exp", "log", "log10", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan")
    },
    **{name: getattr(mpmath, name) for name in ("sinh", "cosh", "tanh", "erf", "gamma", "digamma")},
    "log2": lambda x: mpmath.log(x, 2),
    "abs": abs,
    "Phi": mpmath.ncdf,
    "lgamma": mpmath.loggamma,
    "trigamma": lambda x: mpmath.psi(1, x),
    "factorial": mpmath.factorial,
}
PAIRS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} / {})": lambda a, b: a / b,
    "(|{}|^{})": lambda a, b: abs(a) ** b,
    "({}^2 * {}^3)": lambda a, b: a**2 * b**3,
    "min({}, {})": min,
    "max({}, {})": max,
}


def random_formula(rng, depth):
    """Text, and the same function on mpmath's numbers."""
    if depth == 0:
        leaf = rng.choice(["x", "x", "y", "2", "0.3"])
        return leaf, lambda x, y: {"x": x, "y": y}.get(leaf) or mpmath.mpf(leaf)
    text, inner = random_formula(rng, depth - 1)
    if rng.random() < 0.3:
        name = rng.choice(["sin", "atan", "tanh", "erf"])
        return f"{name}({text})", lambda x, y: SMOOTH[name](inner(x, y))
    if rng.random() < 0.2:
        return f"exp(-sin({text}))", lambda x, y: mpmath.exp(-mpmath.sin(inner(x, y)))
    (form, join), (other, second) = rng.choice([*PAIRS.items()]), random_formula(rng, depth - 1)
    return form.format(text, other), lambda x, y: join(inner(x, y), second(x, y))


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        *((f"{name}(x/2)", lambda x, f=f: f(x / 2)) for name, f in SMOOTH.items()),
        ("choose(5x, x)", lambda x: mpmath.binomial(5 * x, x)),
        ("beta(x, 2x)", lambda x: mpmath.beta(x, 2 * x)),
        ("x^x e^(-x^2) pi", lambda x: x**x * mpmath.exp(-(x**2)) * mpmath.pi),
        ("if(x < 1, x^3, x) + floor(x) + round(x) + ceil(x) + sign(x)", lambda x: x**3 + 3),
    ],
)
def test_each_function_its_log_and_two_derivatives_match_mpmath(text, oracle):
    expression = parse(text, XY)
    for each, exact in ((expression, oracle), (expression.log(), lambda x: mpmath.log(oracle(x)))):
        if exact is not oracle and oracle(0.7) < 0:
            assert np.isnan(each({"x": 0.7}))
            continue
        slope = each.derivative("x")
        found = together(each, slope, slope.derivative("x"))({"x": 0.7})
        assert found == pytest.approx([float(mpmath.diff(exact, 0.7, n)) for n in range(3)])


def test_random_formulas_their_logs_and_derivatives_match_mpmath():
    rng, compared = random.Random(2), 0
    for _ in range(150):
        text, oracle = random_formula(rng, rng.randint(1, 3))
        point = {"x": rng.uniform(-2, 2), "y": rng.uniform(0.2, 2)}
        x, y = map(mpmath.mpf, point.values())
        try:
            value, slope = oracle(x, y), mpmath.diff(lambda x, f=oracle, y=y: f(x, y), x)
        except ZeroDivisionError:
            continue
        if not 1e-6 < abs(value) < 1e6 or "(x - x)" in text:
            continue
        expression, compared = parse(text, XY), compared + 1
        assert expression(point) == pytest.approx(float(value)), text
        assert expression.derivative("x")(point) == pytest.approx(float(slope), abs=1e-7, rel=1e-6)
        log = float(mpmath.log(value)) if value > 0 else NAN
        assert expression.log()(point) == pytest.approx(log, abs=1e-9, nan_ok=True), text
    assert compared > 100


@pytest.mark.parametrize(
    ("text", "x", "y", "log"),
    [
        ("y^x exp(-y) / x!", 400, 390, stats.poisson.logpmf(400, 390)),
        ("y^x exp(-y) / x!", 0, 0, 0),
        ("y^x / (x! (exp(y) - 1))", 900, 880, stats.poisson.logpmf(900, 880)),
        ("choose(5000, x) y^x (1-y)^(5000-x)", 2400, 0.5, stats.binom.logpmf(2400, 5000, 0.5)),
        ("choose(5, x) y^x (1-y)^(5-x)", 5, 1, 0),
        ("choose(5, x) y^x", 7, 0.5, -math.inf),
        ("exp(-x) / (1 + exp(-x))^2", -2000, 0, -2000),
        ("exp(-x^2) + exp(-(x - y)^2)", 100, 200, math.log(2) - 1e4),
        ("1 - exp(-x)", 1e-20, 0, math.log(1e-20)),
        ("Phi(x)", -50, 0, stats.norm.logcdf(-50)),
        ("(x - 1)(x - 2)", 0, 0, math.log(2)),
        ("(x > 0) exp(-x)", -1, 0, -math.inf),
        ("x^y", -2, 0.5, NAN),
        ("|x^y|", -2, 0.5, NAN),
        ("5 + x^y", -2, 0.5, NAN),
    ],
)
def test_the_log_is_right_where_the_formula_overflows_or_is_zero(text, x, y, log):
    assert parse(text, XY).log()({"x": x, "y": y}) == pytest.approx(log, rel=1e-10, nan_ok=True)


def test_a_score_does_not_overflow():
    score = parse("y^x / (x! (exp(y) - 1))", XY).log().derivative("y")
    assert score({"x": 900, "y": 880}) == pytest.approx(900 / 880 - 1)
    assert score.derivative("y")({"x": 900, "y": 880}) == pytest.approx(-900 / 880**2)


@pytest.mark.parametrize(
    "text",
    [
        "x (x-x+9)^(x-x+9)^(x-x+9)^(x-x+9)",
        "((((9x)^200)^200)^200)^200",
        "(2x)^1000000000 gamma(x/x * 10^9)",
        "sqrt(((x + y + 1)^200 + 1)^3)",
        "x^" * 50 + "x",
        "sin(x " * 28 + "x" + ")" * 28,
        "1/(1+" * 19 + "x" + ")" * 19,
        "|x+" * 25 + "x" + "|" * 25,
        " ".join(f"(x+{k})" for k in range(50)),
        "x / (y - y)",
    ],
    ids=lambda text: text[:20],
)
def test_repeated_derivatives_finish_or_are_refused(text):
    expression = parse(text, XY)
    try:
        for _ in range(3):
            expression = expression.derivative("x")
            assert expression({"x": [0.5, 1], "y": 1}).shape == (2,)
    except FormulaError as error:
        assert "derivative" in str(error)


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("sd(x) / mean(x)", lambda x, y: statistics.stdev(x) / statistics.mean(x)),
        ("(min(x) + max(y)) / 2", lambda x, y: (min(x) + max(y)) / 2),
        ("median(x) + var(y)", lambda x, y: statistics.median(x) + statistics.variance(y)),
        ("quantile(x, 1/4)", lambda x, y: statistics.quantiles(x, method="inclusive")[0]),
        ("cor(x, y)", statistics.correlation),
        ("sum((x - mean(x))^2) / n", lambda x, y: statistics.pvariance(x)),
        ("mean(x > y) n(x)", lambda x, y: sum(a > b for a, b in zip(x, y, strict=True))),
        ("3", lambda x, y: 3),
    ],
)
def test_one_call_summarises_every_resample_as_the_standard_library_does(text, oracle):
    x, y = np.random.default_rng(1).normal(5, size=(2, 7, 12))
    expected = [oracle(a.tolist(), b.tolist()) for a, b in zip(x, y, strict=True)]
    assert parse(text, TABLE)({"x": x, "y": y}) == pytest.approx(expected)


def test_parameters_broadcast_against_samples_and_sums_have_derivatives():
    loss, values = parse("sum((x - mu)^2)", TABLE), {"x": [1, 2, 6], "mu": [0, 3]}
    slope = loss.derivative("mu")
    found = together(loss, slope, slope.derivative("mu"))(values)
    assert np.array(found).tolist() == [[41, 14], [-18, 0], [6, 6]]
    assert parse("x - mu", TABLE).derivative("mu")(values).tolist() == [[-1] * 3] * 2
    with pytest.raises(FormulaError, match="no derivative"):
        parse("median(x - mu)", TABLE).derivative("mu")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x - mean(x)", [-2, NAN, 2]),
        ("n + median(x) + cor(x, y)", 6),
        ('x > 2 and arm != "high"', [0, 0, NAN]),
        ('x > 2 or arm = "high"', [0, 1, 1]),
        ("not x > 2", [1, NAN, 0]),
        ("if(missing(x), 0, x)", [1, 0, 5]),
        ('if(x > 2, "old", arm)', ["low", "", "old"]),
        ('mean(arm = "low")', 0.5),
        ("mean(log(x - 2))", NAN),
        ("sd(0.1 + 0y) = 0", 1),
        ("sd(y/0)", NAN),
    ],
)
def test_gaps_are_left_out_of_summaries_and_spread_elsewhere(text, expected):
    for kind in (str, object):
        values = {"x": [1, NAN, 5], "y": [1, 9, 3], "arm": np.array(["low", "high", ""], kind)}
        found = parse(text, TABLE)(values).tolist()
        assert found == pytest.approx(expected, abs=1e-15, nan_ok=True)


def test_summaries_of_too_few_values_are_undefined():
    assert np.isnan(parse("sd(x)", TABLE)({"x": [1]}))
    assert np.isnan(parse("max(x) + median(x)", TABLE)({"x": [NAN]}))


def test_a_common_part_is_computed_once(monkeypatch):
    calls = []
    counted = type(OPERATIONS["sin"])(lambda x: calls.append(x) or np.sin(x), "sin(x)")
    monkeypatch.setitem(OPERATIONS, "sin", counted)
    together(parse("sin(x) + sin(x)^2", XY), parse("y sin(x)", XY))({"x": 1, "y": 2})
    assert len(calls) == 1


@pytest.mark.parametrize("x", [2.5, -0.3, -7.25, -1e12 - 0.5])
def test_derivatives_of_the_log_gamma_function_far_below_zero(x):
    second = parse("lgamma(x)", XY).derivative("x").derivative("x")
    by_reflection = (mpmath.pi / mpmath.sinpi(x)) ** 2 - mpmath.psi(1, 1 - x)
    assert second({"x": x}) == pytest.approx(float(by_reflection))
    if x > -10:
        assert second.derivative("x")({"x": x}) == pytest.approx(float(mpmath.psi(2, x)))
