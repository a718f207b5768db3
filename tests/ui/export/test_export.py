import csv
import shlex
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialog, QTableView

from estimgui.cli.main import main
from estimgui.scene.output import Request, compute_output
from estimgui.scene.rows import in_full, long_sheet, view_sheets
from estimgui.tables.table import Table
from estimgui.ui.export.figure import Figure
from estimgui.ui.theme import Theme
from estimgui.ui.window.main_window import apply_theme
from tests.catalogue import PRESETS

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(("panel", "view", "preset"), PRESETS)
def test_every_preset_exports_in_every_format(qapp, panel, view, preset):
    apply_theme(Theme())
    request = Request(view, view.preset_settings[preset.id], None)
    output = compute_output(request)
    figure = Figure(output.scene, view.question)
    drawing = ElementTree.fromstring(figure.encoded(".svg"))
    assert view.question in [text.text for text in drawing.iter(f"{SVG}text")]
    assert len([*drawing.iter(f"{SVG}polyline"), *drawing.iter(f"{SVG}path")]) > 5
    assert b"/Font" in figure.encoded(".pdf")
    picture = QImage.fromData(figure.encoded(".png"))
    assert (picture.width(), picture.height()) == (2560, 1440)
    header, rows = long_sheet(view_sheets(output.report(), in_full(output.scene, output)))
    assert len(rows) > len(output.result.quantities)
    assert all(len(row) == len(header) and not isinstance(row[4], str) for row in rows)


def test_figures_are_light_on_request(new_user, tmp_path):
    user = new_user("bayes").keys("Ctrl+Shift+D").keys("Ctrl+E").pick_file(tmp_path / "a.png")
    assert QImage(str(tmp_path / "a.png")).pixelColor(2, 2).lightness() == 255
    user.menu("Light background in figures").keys("Ctrl+Shift+C")
    assert QApplication.clipboard().image().pixelColor(2, 2).lightness() < 50
    QApplication.clipboard().clear()


def test_a_users_text_stays_text(new_user, tmp_path):
    user = new_user("ols")
    user.store.use_table(Table.from_columns({"<b>x</b>": [1, 2, 3, 5], "=1+1": [2, 1, 4, 4]}))
    user.settle().keys("Ctrl+E").pick_file(tmp_path / "a.svg")
    texts = [each.text for each in ElementTree.parse(tmp_path / "a.svg").iter(f"{SVG}text")]
    assert any("<b>x</b>" in text for text in texts)
    user.keys("Ctrl+Shift+E").pick_file(tmp_path / "a.csv")
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    assert float(next(row[4] for row in rows if row[3] == "r2")) == user.quantities["r2"]


def test_numbers_go_to_a_workbook_without_rounding(new_user, tmp_path):
    user = new_user("ols").open("ols", "columns")
    user.store.use_table(Table.from_columns({"x": [1, 2, 3, 5], "y": [7, 4, 4, 1.1]}))
    user.settle().keys("Ctrl+Shift+E").pick_file(tmp_path / "a")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    slope = next(row[1] for row in book["coefficients"].values if row[0] == "x")
    assert slope == pytest.approx(np.polyfit([1, 2, 3, 5], [7, 4, 4, 1.1], 1)[0], rel=1e-13)


def test_a_long_table_is_saved_for_the_command_to_read(new_user, tmp_path, capsys):
    user = new_user("bootstrap")
    user.store.use_table(Table.from_columns({"=x": [value / 7 for value in range(300)]}))
    user.settle().menu("Copy as command").pick_file(tmp_path / "my data")
    assert main([*shlex.split(QApplication.clipboard().text())[1:], "--json"]) == 0
    assert repr(user.quantities["standard_error"]) in capsys.readouterr().out
    QApplication.clipboard().clear()


def test_a_plot_has_a_table_of_its_values(new_user):
    model = new_user("bayes").keys("Ctrl+T").dialog(QDialog).findChild(QTableView).model()
    assert "Posterior" in {model.index(row, 0).data() for row in range(model.rowCount())}
