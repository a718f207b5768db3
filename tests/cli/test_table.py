import json

import pytest

from estimgui.cli.main import main


@pytest.fixture
def table(tmp_path, capsys):
    def run(text, *flags):
        (path := tmp_path / "data.txt").write_text(text, encoding="utf-8")
        status = main(["table", str(path), *flags])
        return status, *capsys.readouterr()

    return run


def test_json_counts_cells(table):
    status, out, _ = table("x;ok\n1,5;yes\nNA;No\nlost;no\n2,5;\n", "--json")
    report = json.loads(out)
    x, ok = report["columns"]
    assert (status, report["rows"], report["separator"]) == (0, 4, "semicolon")
    assert (x["numeric"], x["missing"], x["mean"], x["left_out_rows"]) == (2, 1, 2, [4])
    assert (ok["numeric"], ok["mean"], ok["zero_and_one"]) == (0, None, ["No", "yes"])
    assert [notice["id"] for notice in report["notices"]] == ["text_left_out"]


def test_the_mean_of_huge_numbers_is_finite(table):
    assert json.loads(table("x\n1.5e308\n1.5e308\n", "--json")[1])["columns"][0]["mean"] == 1.5e308


def test_ambiguity_names_the_flag_that_settles_it(table):
    text = "x\ty\n1,250\t1\n"
    status, _, error = table(text)
    assert status == 2 and "1,250" in error and "--decimal comma" in error
    status, out, _ = table(text, "--decimal", "comma", "--separator", "tab", "--type", "y=text")
    lines = [line.split() for line in out.splitlines()]
    assert ["x", "number", "1", "0", "0", "1.25"] in lines
    assert ["y", "text", "0", "0", "1"] in lines


@pytest.mark.parametrize("flag", ["--decimal", "--separator", "--type", "--encoding", "--sheet"])
def test_a_bad_flag_is_named(table, flag):
    status, _, error = table("x\n1\n", flag, "wrong")
    assert status == 2 and "'wrong'" in error
