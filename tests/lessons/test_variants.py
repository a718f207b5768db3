import csv
import statistics

import pytest
from scipy import stats

from estimgui.cli.main import main
from estimgui.lessons.attempt import Attempt
from estimgui.lessons.marking.judging import judge_files
from estimgui.lessons.merging import merged
from estimgui.lessons.number_answers import read_answer
from estimgui.lessons.rules import sound_rules
from estimgui.lessons.scope import Scope
from estimgui.lessons.slots import fill
from estimgui.lessons.student_copy import for_students
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session.schema import Answer
from estimgui.text.messages import InputError
from tests.lessons.written import BOOTSTRAP, DESCENT, VARIANCE, written


def test_values_feed_the_scene_the_key_and_the_mistakes():
    rules, step = written(VARIANCE)
    samples = set()
    for student in "abcdefgh":
        samples.add(tuple(x := rules.values(step, student)["x"]))
        assert statistics.stdev(x) > 2
        assert rules.scope(step, student).number("estimate") == pytest.approx(statistics.mean(x))
        assert rules.judge(step, student, Answer(str(statistics.variance(x)))).is_right
        wrong = rules.judge(step, student, Answer(str(statistics.pvariance(x))))
        assert (wrong.mistake, wrong.feedback) == ("By n", f"Use {len(x) - 1}.")
    assert len(samples) == 8
    with pytest.raises(InputError, match="at least 0"):
        rules.judge(step, "a", Answer("-1"))


def test_an_answer_that_fits_two_mistakes_is_blamed_on_neither():
    question = VARIANCE["question"]
    twin = question["mistakes"][0] | {"name": "Another"}
    rules, step = written(
        VARIANCE | {"question": question | {"mistakes": [*question["mistakes"], twin]}}
    )
    wrong = rules.judge(step, "a", Answer(str(statistics.pvariance(rules.values(step, "a")["x"]))))
    assert (wrong.is_right, wrong.mistake, wrong.feedback) == (False, "", "")


def test_conditions_that_cannot_be_met_are_a_fault():
    with pytest.raises(InputError, match="rarely meet"):
        written(VARIANCE | {"requires": ["n > 9"]})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<<2/3>> <<123.25>> <<1200>> <<0.1 + 0.2>>", "0.6667 123.25 1200 0.3"),
        ("<<2/3:2>> <<2.675:.2f>> <<2/3:.1%>> <<-0.001:.2f>>", "0.67 2.68 66.7% 0.00"),
        (r"$\frac{<<b:()>>}{{<<x[1]>>}} <<0.5:.0%>>$ <<b>>", r"$\frac{(-2)}{{5}} 50\%$ −2"),
        ('<<x - mean(x)>> <<if(b > 0, "up", "down")>> <<w>>', "−1, 1 down cm"),
        ("a << b and c >> d, <<unknown>>", "a << b and c >> d, <<unknown>>"),
    ],
)
def test_slots(text, expected):
    assert fill(text, Scope({"b": -2.0, "x": [3.0, 5.0], "w": "cm"})) == expected


@pytest.mark.parametrize(
    ("formula", "oracle"),
    [
        ("qnorm(0.9)", stats.norm.ppf(0.9)),
        ("qt(0.975, 4)", stats.t.ppf(0.975, 4)),
        ("pt(-1, 4)", stats.t.cdf(-1, 4)),
        ("qchisq(0.1, 4)", stats.chi2.ppf(0.1, 4)),
        ("pchisq(3, 4)", stats.chi2.cdf(3, 4)),
        ("qf(0.9, 2, 7)", stats.f.ppf(0.9, 2, 7)),
        ("pf(3, 2, 7)", stats.f.cdf(3, 2, 7)),
        ("qbeta(0.9, 2, 7)", stats.beta.ppf(0.9, 2, 7)),
        ("pbeta(0.3, 2, 7)", stats.beta.cdf(0.3, 2, 7)),
        ("qgamma(0.9, 2, 4)", stats.gamma.ppf(0.9, 2, scale=0.25)),
        ("pgamma(0.3, 2, 4)", stats.gamma.cdf(0.3, 2, scale=0.25)),
        ("pbinom(3, 10, 0.2)", stats.binom.cdf(3, 10, 0.2)),
        ("pbinom(10, 10, 0.2)", 1),
        ("ppois(3, 2)", stats.poisson.cdf(3, 2)),
    ],
)
def test_distribution_functions_agree_with_scipy(formula, oracle):
    assert Scope({}).number(formula) == pytest.approx(oracle)


def test_answers_may_be_arithmetic():
    typed = ["5 - 0.25*2*(5-3)", "sqrt(16)", "2^2", "4,0", "400%", "=8/2", "12/2/1.5"]
    assert [read_answer(each) for each in typed] == [4] * len(typed)
    for text in ("four", "2+2 = 4", "1/(1-1)", "0,5*8"):
        with pytest.raises(InputError):
            read_answer(text)


POISSON = {
    "kind": "derivation",
    "prompt": "Derive the MLE.",
    "symbols": [
        {"name": "x", "sample": True, "whole": True, "low": 0, "high": 6},
        {"name": "lambda"},
        {"name": "xbar", "formula": "mean(x)"},
    ],
    "lines": [
        {"prompt": "ℓ", "key": "sum(x log(λ) - λ - log(x!))", "up_to_constant_in": "lambda"},
        {"prompt": "Score", "key": "sum(x)/λ - n"},
        {"prompt": "MLE", "key": "xbar", "mistakes": [{"name": "Sum", "formula": "sum(x)"}]},
    ],
}


@pytest.mark.parametrize(
    ("lines", "marks"),
    [
        (("n xbar ln(λ) - n λ", "sum(x_i/lambda - 1)", "sum(x)/n"), [True, True, True]),
        (("sum(x) ln(λ) - λ", "sum(x)/λ - n + 1", "median(x)"), [False, False, False]),
        (("2 (sum(x) ln(λ) - n λ)", "n (xbar - λ)/λ"), [False, True, None]),
        (("sum(x)", "", "mean(x) + 0.001"), [False, None, False]),
    ],
)
def test_a_derivation_is_marked_line_by_line(lines, marks):
    rules, step = written({"question": POISSON})
    found = rules.judge(step, "", Answer(lines=lines))
    assert [line.is_right for line in found.lines] == marks
    assert found.share == marks.count(True) / 3
    assert rules.judge(step, "", Answer(lines=("", "", "n xbar"))).mistake == "Sum"


def test_a_goal_speaks_in_its_own_words():
    goal = {
        "quantity": "abs(position[0] - 3)",
        "test": "<=",
        "value": "<<1/2>>",
        "label": "the gap",
    }
    question = {"kind": "challenge", "prompt": "Get near.", "conditions": [goal]}
    rules, step = written({"scene": DESCENT, "controls": ["rate"], "question": question})
    found = rules.judge(step, "", Answer(settings=rules.start(step, "").settings.plain()))
    assert found.feedback == "The gap is now 3.2, and the goal is at most 0.5."


def test_each_student_gets_their_own_rows_of_a_table():
    scene = BOOTSTRAP | {"settings": {"source": "table"}, "table": "t"}
    question = {"kind": "number", "prompt": "Mean?", "quantity": "estimate"}
    step = {"scene": scene, "subsample": 5, "personal": True, "question": question}
    column = [float(k * k) for k in range(40)]
    rules, step = written(step, tables={"t": {"name": "T", "columns": {"y": column}}})
    drawn = {who: rules.scope(step, who).value("data.y") for who in ("ann", "A nn", "bob")}
    assert drawn["ann"] == drawn["A nn"] != drawn["bob"]
    for who, rows in drawn.items():
        assert len(set(rows) & set(column)) == 5
        assert rules.right_number(step, step.question, who) == pytest.approx(sum(rows) / 5)


def test_the_copy_for_students_is_marked_with_the_teachers(tmp_path):
    teacher, original = written(VARIANCE)
    data = files.encode(for_students(teacher))
    assert not any(word in data for word in (b"Secret", b"squares", b"By n", b'"key"'))
    attempt = Attempt(rules := sound_rules(REGISTRY, files.decode(data)), "ann")
    x = rules.values(attempt.step, "ann")["x"]
    assert x == teacher.values(original, "ann")["x"]
    for answer in (Answer("1"), Answer(str(statistics.variance(x)))):
        assert rules.judge(attempt.step, "ann", answer).is_right is None
        attempt.record(attempt.step, answer, None)
    (tmp_path / "ann.estim").write_bytes(files.encode(attempt.snapshot()()))
    (marked,) = judge_files(teacher, tmp_path)
    assert not marked.note and marked.answers["a"].judgement.is_right


@pytest.mark.parametrize(
    ("moves", "outcome"),
    [
        ("right", "right"),
        ("hint right", "right_after_hint"),
        ("wrong hint right", "right_after_hint"),
        ("wrong right", "wrong"),
        ("hint solution right", "wrong"),
        ("right hint wrong", "right"),
    ],
)
def test_outcomes_are_kept(moves, outcome):
    rules, step = written(VARIANCE)
    attempt = Attempt(rules)
    untouched = attempt.snapshot()()
    for move in moves.split():
        if move == "hint":
            assert "<<" not in rules.filled(step, "").hints[attempt.take_hint(step)]
        elif move == "solution":
            attempt.revealed.add(step.id)
        else:
            attempt.record(step, Answer("1"), move == "right")
    saved = files.decode(files.encode(merged(None, attempt.snapshot()(), untouched)))
    assert Attempt(rules, earlier=saved).outcome(step) == outcome


def test_each_line_of_a_derivation_earns_its_part_of_the_points(tmp_path):
    rules, step = written({"question": POISSON | {"points": 6}})
    attempt = Attempt(rules, "ann")
    attempt.record(step, Answer(lines=("", "sum(x)/λ - n", "xbar")), None)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ann.estim").write_bytes(files.encode(attempt.snapshot()()))
    (lesson := tmp_path / "lesson.estim").write_bytes(files.encode(rules.lesson))
    out = tmp_path / "marks.csv"
    assert main(["mark", str(lesson), str(tmp_path / "in"), "-o", str(out)]) == 0
    (row,) = csv.DictReader(out.read_text("utf-8-sig").splitlines())
    assert float(row["Score"]) == 4
