import numpy as np
import pytest

from estimgui.scene.finding import Finding
from estimgui.text.sentences import fill


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("{x}", -1 / 3, "−0.333"),
        ("{x:5}", np.float64(1 / 3), "0.33333"),
        ("{x:{digits}}", 1 / 3, "0.33"),
        ("{x}", None, "undefined"),
        ("{x}", np.int64(12_345), "12,345"),
        ("{x:%}", 0.954, "95%"),
        ("{x:%1}", 0.954, "95.4%"),
        ("{x:row}", 1, "1 row"),
        ("{x:batch/batches}", 2, "2 batches"),
        ("{x}", "{digits} <b>", "{digits} <b>"),
    ],
)
def test_a_slot_is_written_as_people_read_it(text, value, expected):
    assert fill(text, {"x": value, "digits": 2}) == expected


def test_a_finding_keeps_its_values_beside_its_sentence():
    class Biased(Finding):
        text = "The bias is {bias}."
        bias: float

    finding = Biased(0.12345)
    assert (finding.bias, finding.sentence) == (0.12345, "The bias is 0.123.")
