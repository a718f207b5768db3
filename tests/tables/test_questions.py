"""Messy input is read rightly, or the table carries a question whose answers are obeyed."""

import json
import shlex

import numpy as np
import pytest

import estimgui
from estimgui.cli.main import main
from estimgui.tables.examples import examples, load_example
from estimgui.tables.options import AmbiguousError
from estimgui.tables.reader import read_text

FOUR = "plot,x,y\nA,12.5,3\nB,20.1,7\nC,31.4,2\nD,18,9\n"
X = [12.5, 20.1, 31.4, 18]


def labelled(*cells):
    return "who;x\n" + "".join(f"{'ABCDEFGHIJ'[row]};{cell}\n" for row, cell in enumerate(cells))


RIGHT = [
    (labelled(870, "31.4k", "1.2M", "2B"), [870, 31_400, 1_200_000, 2e9]),
    (labelled("1,5k", "12k"), [1500, 12_000]),
    (labelled("300 K", "310 K"), [300, 310]),
    (labelled("1A", "1B", "2B", "2K"), ["1A", "1B", "2B", "2K"]),
    (labelled(7.4, "12.9 p", ": c", "16.3 bp", "5*"), [7.4, 12.9, None, 16.3, 5]),
    (labelled("7 / 10", "", "9.5 / 10"), [7, None, 9.5]),
    (labelled("1/2", "3/4", "1/8"), ["1/2", "3/4", "1/8"]),
    (labelled("<18", "18-65", ">65"), ["<18", "18-65", ">65"]),
    (labelled(1, 2, 3), [1, 2, 3]),
    (labelled(4, 6, 8, 6), [4, 6, 8, 6]),
    (labelled(55, 99, 71, 88, 40), [55, 99, 71, 88, 40]),
    (labelled(-1, 1, 0, 1, 0, -1), [-1, 1, 0, 1, 0, -1]),
    ("state,x\nND,5\nMN,7\nIA,8\nSD,7\n", [5, 7, 8, 7]),
    ("x,y\n1,0\n2,1\n3,0\n4,1\nlost,1\n", [1, 2, 3, 4, "lost"]),
    (FOUR + ",82,21\n", X),
    (FOUR + "Yhteensä,82,21\n", X),
    (FOUR + "Overall average,20.5,5.25\nSD,7.94,3.3\nMax,31.4,9\nMedian,19.05,5\n", X),
    (FOUR.replace("A,", "Total,82,21\nA,"), X),
    ("g,i,x\nN,a,10\nN,b,15\nSubtotal,,25\nS,a,22\nS,b,18\nSubtotal,,40\nTotal,,65\n",
     [10, 15, 22, 18]),
    ("who,id,g,x\n  Points Possible,,,100\nAl,70,a,61\nBo,71,a,72\n", [61, 72]),
    ('id,x,Q1\nThe ID,x,Do you cycle?\n"{""I"":""a""}","{""I"":""b""}","{""I"":""c""}"\n'
     'R,4,Yes\nS,5,No\n', [4, 5]),
    ("x\tgrew\nc\td\n\tclass\n1.5\tyes\n2\tno\n", [1.5, 2]),
    ("x,y\n-,-\n1.5,2\n3,4\n", [1.5, 3]),
    ("C1\tC2-T\nx\tg\n1.5\ta\n3\tb\n", [1.5, 3]),
    ("C1 C2\nx y\n1.5 2\n3 4\n", [1.5, 3]),
    ("x: 12, 15, 11\nB: 9, 8\n", [12, 15, 11]),
    ("\\begin{tabular}{lr}\n\\hline\ng & \\textbf{x} \\\\ \\hline\n"
     "a & $-1.5$ \\\\\nb & 3 \\\\\n\\end{tabular}", [-1.5, 3]),
]  # fmt: skip


@pytest.mark.parametrize(("text", "cells"), RIGHT)
def test_right_readings_need_no_question(text, cells):
    table = read_text(text).table
    assert (table.column("x").cells(), table.questions) == (cells, ())


ASKED = [
    (labelled(1.2, "<0.5", ">9"), [[1.2, 0.5, 9], [1.2, 0.25, 9], [1.2, None, None]]),
    (labelled(19, -99, 21, 20), [[19, None, 21, 20], [19, -99, 21, 20]]),
    (labelled(19, 999, 21, 20), [[19, None, 21, 20], [19, 999, 21, 20]]),
    (labelled("12%", 0.5, "20%"), [["12%", "50%", "20%"], ["12%", "0.5%", "20%"]]),
    (labelled(170, "1.8 m", 165), [[170, "1.8 m", 165], ["170", "1.8 m", "165"]]),
    (labelled(11, "12B", 14), [[11, "12B", 14], ["11", "12B", "14"]]),
    ("x,Frequency\n0,2\n1,1\n5,3\n", [[0, 0, 1, 5, 5, 5], [0, 1, 5]]),
    ("x\n12.5\n20.1\n31.4\n18\n82\n", [X, [*X, 82]]),
    (labelled(61, 74, 58, 87) + "Ortalama;70\n", [[61, 74, 58, 87], [61, 74, 58, 87, 70]]),
    (FOUR + "Max,31.4,9\n", [X, [*X, 31.4]]),
    (FOUR + "Total,90,30\n", [X, [*X, 90]]),
    ("x,y\n1,2\n1,234,5\n3,4\n5,6.5\n", [[1, 3, 5]]),
    ("x,y\n1,2\n1,5,3\n4,5\n6,7\n", [[1, 4, 6]]),
    ("x\n61 64 70\n66 59 72\n", [[61, 64, 70, 66, 59, 72], [61, 66]]),
    ("x,170,165,180,175\ny,60,55,80,71\n", [[170, 165, 180, 175], [170, 60]]),
    ("g\nx\nAl\n5\nBo\n6\n", [[5, 6], None]),
]


@pytest.mark.parametrize(("text", "readings"), ASKED)
def test_each_answer_is_obeyed_by_its_flag_and_its_keyword(tmp_path, capsys, text, readings):
    (path := tmp_path / "a.csv").write_text(text)
    (question,) = estimgui.read(path).questions
    assert main(["table", str(path)]) == 2
    refusal = capsys.readouterr().err
    for answer, cells in zip(question.answers, readings, strict=True):
        assert answer.flag in refusal
        assert main(["table", str(path), "--json", *shlex.split(answer.flag)]) in (0, None)
        is_type = answer.option == "type"
        keywords = {"types": {"x": "text"}} if is_type else {answer.option: answer.value}
        table = estimgui.read(path, **keywords)
        assert json.loads(capsys.readouterr().out)["rows"] == table.rows
        assert not table.questions
        if cells:
            numeric = (column for column in table.columns if column.is_numeric)
            assert (table.column("x") if "x" in table.names else next(numeric)).cells() == cells


def test_only_the_columns_in_use_stop_a_run_or_give_notices(tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b,c\n1.5,-99,$3\n2,4,$5\n4,5,$6\n3,7,$9\n")
    assert "signs_dropped" not in {
        n.id for n in estimgui.run("bootstrap", data=path, x="a").notices
    }
    assert "signs_dropped" in {n.id for n in estimgui.run("bootstrap", data=path, x="c").notices}
    with pytest.raises(estimgui.InputError, match="missing='b=-99'"):
        estimgui.run("bootstrap", data=path, x="b")


@pytest.mark.parametrize("names", ["1799,1800,1801", "1990,2000,2010"])
def test_years_are_names(names):
    table = read_text(f"land,{names}\nA,1850,2400,3100\nB,900,1200,1500\nC,52,61,70\n").table
    assert table.names[1:] == tuple(names.split(","))


def test_no_example_is_in_doubt():
    assert not [name for name in examples() if load_example(name).questions]


def test_random_data_never_lose_a_row():
    rng = np.random.default_rng(1)
    for _ in range(150):
        rows = rng.integers(4, 12)
        labels = rng.choice(["Al", "Bo", "Max", "Min", "SD", "N", "", "Bartholomew"], rows)
        values = rng.integers(0, rng.choice([2, 6, 100]), (rows, 2))
        text = "who,x,y\n" + "".join(
            f"{w},{x},{y}\n" for w, (x, y) in zip(labels, values, strict=True)
        )
        assert read_text(text).table.rows == rows, text


@pytest.mark.parametrize("first", ["NaN", "n/a", "#DIV/0!", "inf"])
def test_a_gap_under_a_lone_name_is_not_a_second_name(first):
    assert not read_text(f"score\n{first}\n14\n9.25\n17\n11\n").table.questions


def test_a_padded_decimal_among_whole_numbers_may_be_thousands():
    with pytest.raises(AmbiguousError, match=r"1\.400 could mean 1\.4 or 1400"):
        read_text("dose\tn\n1\t10\n2\t12\n4\t1.400\n")
