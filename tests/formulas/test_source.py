"""Translated formulas, run in Python and R, against the formula language itself."""

import numpy as np
import pytest

from estimgui.formulas.expression import parse
from estimgui.formulas.operations import OPERATIONS
from estimgui.formulas.source import identifiers
from estimgui.formulas.summaries import SUMMARIES
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.scripts.script import Script
from tests.scripts.running import printed, run_together

VALUES = {"x": [0.5, -0.25, 2.5, 0.75], "y": [3, 1, 0.5, 2], "k": 2.0, "a": 1.5, "b": 0.5}
VOCABULARY = Vocabulary(("k", "a", "b"), samples=("x", "y"))
FORMULAS = [
    *(each.example.replace("n,", "y + 3,") for each in OPERATIONS.values() if each.example),
    *(each.example for each in SUMMARIES.values()),
    *[
        "-x^2",
        " (-y)^2",
        " 2^-x",
        " y^a^b",
        " (y^a)^b",
        " x - (y - a)",
        " x / (y * a)",
        " x / y * a",
        " -(x + y)",
    ],
    *["(x > 0) + (y > 0)", " (x > 0.6 or y = 1)^-1", " not (x > 0 and y > 1)", " 0 < x < 1"],
    *["if(a > 1, x, y)", " if(log(x) < 0, 1, 2)", " if(x - 0.5, 1, 2)", " x - -2", " x < -0.1"],
    *["choose(y + 3, x)", " erf(x + y)", " (x + 1)!", " max(x, y) / min(x)", " log(10^30) pi e x"],
    *["median(sqrt(x))", " quantile(sqrt(x), 0.5)", " round(-x)"],
]


@pytest.mark.parametrize(("language", "suffix"), [("python", "py"), ("r", "R")])
def test_translated_formulas_have_the_same_values(language, suffix, tmp_path):
    expressions = {f"f{at}": parse(text, VOCABULARY) for at, text in enumerate(FORMULAS)}
    script = Script(language, dict.fromkeys(expressions, 0), None)
    script.settings(**VALUES)
    for name, expression in expressions.items():
        script.function("", "f", list(VALUES), expression.tree, ["x", "y"])
        script.assign("", **{name: f"f({', '.join(VALUES)})"})
    script.report(" ".join(expressions))
    (tmp_path / f"all.{suffix}").write_text(script.text("Formulas"))
    (output,) = run_together(tmp_path, suffix, {f"all.{suffix}": False}).values()
    found = printed(output)
    for text, (name, expression) in zip(FORMULAS, expressions.items(), strict=True):
        np.testing.assert_allclose(found[name], expression(VALUES), rtol=1e-8, err_msg=text)


def test_every_name_gets_its_own_variable():
    names = ["λ", "lambda", "lambda_", "column5", "a b", "np", "x"]
    assert list(identifiers(names).values()) == (
        ["lambda_", "lambda__", "lambda___", "column5", "column5_", "np_", "x"]
    )
