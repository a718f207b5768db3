"""From a workbook with three arms, a skewed column and missing codes to a model, as R fits it."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QListWidget

from estimgui.tables.writer import xlsx_bytes
from estimgui.ui.data.step_dialog import StepDialog
from tests.driver import LEFT, PLAIN
from tests.ui.data.test_preparation import Preparing

ARMS = ("placebo", "low", "high")
ROWS = [
    (
        -99 if row % 13 == 5 else 25 + row * 17 % 50,
        ARMS[row % 3],
        -99
        if row % 19 == 7
        else round(1.03 ** (row * 17 % 50 * (1 + row % 3) / 2 + row * 29 % 31), 2),
    )
    for row in range(60)
]
# d <- read.csv("trial.csv", na.strings = "-99"); d$arm <- relevel(factor(d$arm), "placebo")
# coef(summary(lm(log(crp) ~ age * arm, d)))
FROM_R = {
    "(Intercept)": (-0.471103043483, 0.388748420921),
    "age": (0.0304692670527, 0.0113415248227),
    "armhigh": (-0.26472234488, 0.44472917107),
    "armlow": (0.939433508108, 0.674329354984),
    "age:armhigh": (0.0162932119354, 0.0119055713221),
    "age:armlow": (-0.0149671983863, 0.0154917943326),
}


def tick(user, text):
    for listed in user.visible(QListWidget):
        for item in map(listed.item, range(listed.count())):
            if item.text() == text:
                box = listed.visualItemRect(item)
                QTest.mouseClick(listed.viewport(), LEFT, PLAIN, QPoint(10, box.center().y()))
                return user.finish_work()
    raise AssertionError(f"No list offers {text}.")


@pytest.mark.parametrize("start", ["scoreboard", "ols"])
def test_a_model_with_an_interaction_takes_under_twenty_actions(user, read, tmp_path, start):
    user.open(start)
    (path := tmp_path / "trial.xlsx").write_bytes(
        xlsx_bytes([("Trial", (("age", "arm", "crp"), ROWS))])
    )
    user.open_file(path)  # 1, 2
    preview = read()
    QTest.mouseClick(preview.focusWidget(), LEFT)  # 3: −99 is missing
    user.press("Use this table", read())  # 4
    hands = Preparing(user)  # 5
    user.press("Compute…")  # 6
    hands.fill("logcrp", "ln(crp)")  # 7, 8, 9
    hands.other_step("reference")  # 10, 11
    dialog = user.dialog(StepDialog)
    QTest.keyClicks(dialog.findChildren(QComboBox)[1], "placebo")  # 12
    user.press("Apply", dialog)  # 13
    hands.tab("ols")  # 14
    user.press(user.store.session.registry.panel("ols").view("columns").label).settle()  # 15
    user.choose("y", "logcrp")  # 16
    tick(user, "arm")  # 17
    tick(user, "age × arm")  # 18

    found = user.quantities
    assert found["n"] == sum(-99 not in row for row in ROWS)
    estimates, errors = np.array(list(FROM_R.values())).T
    assert found["coefficients"] == pytest.approx(estimates, rel=1e-8)
    assert found["standard_errors"] == pytest.approx(errors, rel=1e-8)
    assert hands.table.as_read.column("age").values.min() == -99

    hands.tab("bootstrap")
    user.choose("x", "crp")
    hands.tab("ols")
    assert (user.settings.y, user.settings.interactions) == ("crp", (("age", "arm"),))
