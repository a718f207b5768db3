import base64
import json
import re
from xml.etree import ElementTree

import pytest
from scipy import stats

from estimgui.cli.main import main

ORACLES = {
    "standard_error_of_mean": lambda v: stats.sem(v["x"]),
    "exponential_mle": lambda v: 1 / stats.expon.fit(v["x"], floc=0)[1],
    "one_gradient_step": lambda v: v["x0"] - v["eta"] * 2 * (v["x0"] - 3),
}


def test_the_list_has_each_id_once(capsys):
    assert main(["practice", "--list", "--json"]) == 0
    ids = [each["id"] for each in json.loads(capsys.readouterr().out)]
    assert len(set(ids)) == len(ids) and set(ORACLES) <= set(ids)


def test_keys_agree_with_an_oracle(tmp_path):
    out = tmp_path / "a.json"
    assert main(["practice", *ORACLES, "--count", "20", "-o", str(out)]) == 0
    made = json.loads(out.read_bytes())
    assert len({each["prompt"] for each in made}) == 60
    for each in made:
        assert each["answer"] == pytest.approx(ORACLES[each["id"]](each["values"]))


def test_moodle_xml_has_what_its_importer_reads(tmp_path, qapp):
    out = tmp_path / "a.xml"
    assert main(["practice", "exponential_mle", "-o", str(out)]) == 0
    category, question = ElementTree.parse(out).getroot()
    assert category.findtext("category/text").startswith("$course$/top/estimgui/")
    assert question.get("type") == "numerical" and question.findtext("name/text")
    assert r"\(\lambda\)" in question.findtext("questiontext/text")
    right, *wrong = question.findall("answer")
    assert right.get("fraction") == "100" and float(right.findtext("tolerance")) > 0
    assert len(wrong) >= 2 and all(each.findtext("feedback/text") for each in wrong)
    file = question.find("generalfeedback/file")
    assert f"@@PLUGINFILE@@/{file.get('name')}" in question.findtext("generalfeedback/text")
    assert base64.b64decode(file.text).startswith(b"\x89PNG")


def test_the_key_has_a_page_of_its_own(tmp_path, qapp):
    out = tmp_path / "a.pdf"
    assert main(["practice", "one_gradient_step", "-o", str(out)]) == 0
    assert len(re.findall(rb"/Type /Page\b", out.read_bytes())) == 2


@pytest.mark.parametrize(
    "words", ["", "exponential_ml -o a.json", "exponential_mle", "descent --count 0 -o a.json"]
)
def test_bad_input_gets_one_sentence(words, capsys):
    assert main(["practice", *words.split()]) == 2
    assert capsys.readouterr().err.count("\n") == 1
