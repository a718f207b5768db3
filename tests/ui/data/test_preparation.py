import csv
import shlex
import statistics

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLineEdit, QTabBar

from estimgui.tables import steps as s
from estimgui.tables.preparation import prepared
from estimgui.tables.table import Table
from estimgui.ui.data.step_dialog import StepDialog
from tests.driver import LEFT, PLAIN
from tests.ui.data.test_pane import Hands

TRIAL = {
    "age": [51, 30, 62, 66, 45, 70, 38, 59, 41],
    "crp": [2, 1, 4, -99, 8, 16, 3, 5, 7],
    "mass": [71, 64, 80, 77, 92, 58, 66, 85, 73],
    "arm": ["low", "high", "placebo"] * 3,
    "result": ["well", "ill", "ill", "well", "ill", "well", "ill", "ill", "well"],
}


class Preparing(Hands):
    @property
    def table(self):
        return self.user.store.session.table

    @property
    def listed(self):
        steps = self.pane.steps.list
        return [steps.item(row).text() for row in range(steps.count())]

    def fill(self, *texts):
        """Type into the open form, with Tab between its fields and Enter at the end."""
        dialog = self.user.dialog(StepDialog)
        fields = self.user.visible(QLineEdit, within=dialog)
        fields += [dialog.formula.entry] if dialog.formula else []
        for field, text in zip(fields, texts, strict=True):
            field.selectAll()
            QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.user.finish_work()

    def other_step(self, text):
        menu = self.pane.steps.menu
        menu.popup(self.pane.mapToGlobal(self.pane.rect().center()))
        action = next(action for action in menu.actions() if text in action.text())
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())

    def pick(self, view, row):
        at = view.visualRect(view.model().index(row, 0)).center()
        view.setFocus()
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, at)
        self.user.finish_work()

    def tab(self, panel):
        tabs = self.user.window.tabs
        index = next(i for i in range(tabs.count()) if tabs.widget(i).objectName() == panel)
        bar = tabs.findChild(QTabBar)
        QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(index).center())
        self.user.settle()

    def start(self, *steps):
        self.user.store.use_table(prepared(Table.from_columns(TRIAL, "Trial"), steps))
        self.user.settle()


@pytest.fixture
def hands(user):
    hands = Preparing(user)
    hands.start()
    return hands


def notices(user):
    return " ".join(notice.text for notice in user.window.page.output.report().notices)


def test_steps_are_added_edited_removed_and_undone(user, hands):
    user.press("Compute…")
    hands.fill("square", "crp^2")
    hands.other_step("missing")
    hands.fill("-99")
    assert hands.columns["square"] == [4, 1, 16, None, 64, 256, 9, 25, 49]
    user.press("Keep rows…")
    hands.fill("age > 60")
    assert hands.columns["age"] == [62, 66, 70] and len(hands.listed) == 3
    user.press("Edit this step")
    hands.fill("square > 40")
    assert hands.columns["crp"] == [8, 16, 7]
    hands.pick(hands.pane.steps.list, 1)
    user.press("Remove this step")
    assert "Keep the rows with square > 40" in user.message and len(hands.listed) == 3
    hands.pick(hands.pane.steps.list, 2)
    user.keys("Del")
    assert hands.table.rows == 9
    user.keys("Ctrl+Z").keys("Ctrl+Z")
    assert hands.listed[2] == "3. Keep the rows with age > 60"
    assert hands.table.as_read.to_columns() == TRIAL


def test_a_refused_step_stays_in_its_form(user, hands):
    user.press("Keep rows…")
    hands.fill('arm != "High"')
    dialog = user.dialog(StepDialog)
    assert "high, low, placebo" in dialog.verdict.text() and not hands.listed
    user.press("Cancel", dialog)


def test_cells_and_rows_are_edited_through_the_steps(user, hands):
    hands.start(s.Compute("twice", "2age"), s.Where("age > 50"), s.Sort("age"))
    hands.click(1, 0)
    hands.type("60")
    assert hands.table.as_read.column("age").values[7] == 60
    assert hands.columns["twice"] == [102, 120, 124, 132, 140]
    hands.click(0, 5)
    hands.type("1")
    assert "computed" in user.message
    hands.click(3, 0)
    user.press("Leave out")
    assert hands.listed[-1] == "4. Leave out row 4 of the original table"
    hands.click(0, 0)
    user.press("Remove rows")
    assert hands.columns["age"] == [60, 62, 70]
    user.press("Original")
    hands.click(0, 0)
    user.press("Add row")
    hands.type("99")
    assert hands.columns["age"] == [60, 62, 70, 99]
    hands.click(0, 0)
    hands.column_menu("Rename")
    QTest.keyClicks((dialog := user.dialog(QDialog)).name, "age (y)")
    user.press("Rename", dialog)
    assert hands.listed[0] == "1. Compute twice = 2 `age (y)`"
    assert hands.columns["twice"] == [120, 124, 140, 198]
    hands.column_menu("Sort in desc")
    assert hands.columns["age (y)"] == [99, 70, 62, 60] and len(hands.listed) == 4


def test_the_word_that_counts_as_one_reaches_a_view_and_its_copied_command(
    user, hands, tmp_path, capsys
):
    from estimgui.cli.main import main

    user.open("bootstrap", source="table", x="result")
    assert user.quantities["estimate"] == pytest.approx(4 / 9)
    hands.other_step("counts as 1")
    dialog = user.dialog(StepDialog)
    QTest.keyClicks(dialog.findChildren(QComboBox)[0], "result")
    user.press("Apply", dialog).finish_work()
    assert hands.listed == ["1. Count “ill” as 1 in result"]
    assert user.quantities["estimate"] == pytest.approx(5 / 9)
    user.menu("Copy as command").pick_file(tmp_path / "data.tsv")
    main(shlex.split(QApplication.clipboard().text())[1:])
    assert "0.5555556" in capsys.readouterr().out
    user.menu("Copy as Python").pick_file(tmp_path / "again.tsv")
    exec(QApplication.clipboard().text(), scope := {})
    assert scope["result"].quantities["estimate"] == pytest.approx(5 / 9)


def test_the_summary_by_group_leaves_one_out_in_two_clicks(user, hands):
    hands.start(s.MissingCode("-99"))
    user.open("bootstrap", source="table", x="crp")
    user.press("Summary").finish_work()
    look = hands.pane.first_look
    hands.pick(look.columns, 1)
    crp = [value for value in TRIAL["crp"] if value != -99]
    assert f"(1 gap)\nn 8, mean {statistics.mean(crp)}" in look.columns.item(1).text()
    row = [look.by_group.item(1, place).text() for place in range(6)]
    assert row == ["low", "2", "1", "2.5", f"{statistics.stdev([2, 3]):.3}", "2.5"]
    hands.pick(look.by_group, 0)
    user.press("Leave out this group").finish_work()
    assert set(hands.columns["arm"]) == {"low", "placebo"}
    assert "“high” of arm is left out" in notices(user)
    hands.pick(look.by_group, 1)
    user.press("Use as reference").finish_work()
    assert hands.table.column("arm").levels == ("placebo", "low")


def test_two_of_three_groups_are_compared_and_saved_as_a_sample(user, hands, tmp_path):
    user.open("bootstrap", source="table", statistic="mean_difference", x="mass", group="arm")
    assert user.visible(QComboBox, "second")
    user.choose("second", "placebo")
    assert user.quantities["estimate"] == pytest.approx((64 + 92 + 85 - 80 - 58 - 73) / 3)
    assert "“low” of arm is left out" in notices(user)
    user.menu("Show this view's sample").finish_work()
    user.press("Save as a table…", user.dialog(QDialog)).pick_file(tmp_path / "sample.csv")
    with (tmp_path / "sample.csv").open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    pairs = zip(TRIAL["mass"], TRIAL["arm"], strict=True)
    assert (header, rows) == (["mass", "arm"], [[str(m), a] for m, a in pairs if a != "low"])


@pytest.mark.parametrize(
    ("panel", "view", "source"),
    [
        ("bootstrap", "resample", "simulated"),
        ("bootstrap", "truth", "example"),
        ("bootstrap", "more", "simulated"),
        ("estimators", "sampling", "example"),
    ],
)
def test_the_sample_behind_an_estimate_becomes_a_table(user, panel, view, source):
    user.open(panel, view, source=source)
    estimate = user.quantities["estimate"]
    user.menu("Show this view's sample").finish_work()
    user.press("Use as my data", user.dialog(QDialog))
    assert np.mean(user.store.session.table.columns[0].values) == pytest.approx(estimate)


def test_the_listed_sample_of_repeated_fits_is_the_one_in_the_plot(user):
    user.open("biasvariance", "fits")
    points = next(m for m in user.pane(0).chart.marks if getattr(m, "label", "") == "One sample")
    user.menu("Show this view's sample").finish_work()
    user.press("Use as my data", user.dialog(QDialog))
    assert user.store.session.table.to_columns() == {"x": list(points.x), "y": list(points.y)}


def test_chosen_columns_follow_from_tab_to_tab_and_one_undo_takes_them_back(user, hands):
    user.open("ols", "columns", source="table")
    user.choose("y", "crp")
    hands.tab("bootstrap")
    assert user.settings.x == "crp"
    user.choose("x", "mass")
    hands.tab("biasvariance")
    assert (user.settings.y, user.settings.x) == ("mass", "age")
    user.choose("x", "crp")
    hands.tab("ols")
    assert (user.settings.y, user.settings.x) == ("mass", ("crp",))
    user.keys("Ctrl+Z")
    hands.tab("ols")
    assert user.window.page.output.report().settings["x"][0] == "age"


def test_a_view_lets_go_of_a_column_whose_step_is_removed(user, hands):
    hands.start(s.Compute("z", "2age"))
    user.open("bootstrap", source="table", x="z")
    user.press("Remove this step")
    assert user.quantities["estimate"] == pytest.approx(statistics.mean(TRIAL["age"]))


def test_a_large_table_is_prepared_beside_the_window(user):
    hands = Preparing(user)
    user.store.edit_table(Table.from_columns({"x": np.arange(200_000.0)}))
    user.press("Keep rows…")
    hands.fill("x < 1000")
    assert hands.table.rows == 1000 and not user.visible(StepDialog)


def test_a_model_keeps_its_factor_through_renaming_and_dragging(user, hands):
    hands.start(s.Compute("dose", 'if(arm = "placebo", 0, if(arm = "low", 1, 5))'))
    model = {"y": "mass", "x": ["age", "dose"], "interactions": [["age", "dose"]]}
    user.open("ols", "columns", source="table", **model)
    assert len(user.quantities["coefficients"]) == 4
    hands.other_step("reference")
    column, level = (dialog := user.dialog(StepDialog)).findChildren(QComboBox)
    QTest.keyClicks(column, "dose")
    QTest.keyClicks(level, "5")
    user.press("Apply", dialog).finish_work()
    slope, intercept = np.polyfit(TRIAL["age"][1::3], TRIAL["mass"][1::3], 1)
    fitted = user.quantities["coefficients"]
    assert len(fitted) == 6 and fitted[:2] == pytest.approx([intercept, slope])
    hands.click(0, 0)
    hands.column_menu("Rename")
    QTest.keyClicks((dialog := user.dialog(QDialog)).name, "years")
    user.press("Rename", dialog).finish_work()
    assert user.settings.interactions == (("years", "dose"),)
    user.drag(0, (51, 71), (51, 75))
    assert user.settings.source == "typed" and user.quantities["coefficients"] != fitted
    assert user.quantities["coefficients"][:2] == pytest.approx(fitted[:2])


def test_a_model_lets_go_of_a_reference_level_that_is_left_out(user, hands):
    user.open("ols", "columns", source="table", y="mass", x=["arm"], reference={"arm": "low"})
    user.press("Keep rows…")
    hands.fill('arm != "low"')
    assert user.quantities["coefficients"][0] == pytest.approx((80 + 58 + 73) / 3)
