"""Labels keep the capitals that they were written with, as in IQR, BCa and Poisson."""

import re
from pathlib import Path

import estimgui
from estimgui.text.sentences import capitalized

CHANGES_CASE = re.compile(r"\.capitalize\(\)|\b\w*(label|title)\.(lower|upper|title)\(\)")


def test_only_the_first_letter_changes():
    labels = ["IQR", "ratio of IQRs", "mean", ""]
    assert list(map(capitalized, labels)) == ["IQR", "Ratio of IQRs", "Mean", ""]


def test_no_label_has_its_case_changed_in_another_way():
    paths = Path(estimgui.__file__).parent.rglob("*.py")
    assert not [path for path in paths if CHANGES_CASE.search(path.read_text(encoding="utf-8"))]
