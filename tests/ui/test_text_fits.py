"""No text is cut short in any preset on a 1280x720 screen. It is measured, and never painted."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
)

from estimgui.panels import REGISTRY
from estimgui.ui.controls.preset_chooser import WRAPPED, PresetChooser
from estimgui.ui.page import page
from estimgui.ui.page.equations_view import EquationsView
from estimgui.ui.plot import header
from estimgui.ui.plot.canvas import Canvas
from tests.catalogue import PANELS
from tests.panels.presets import preset_output


def is_cut(label):
    if label.wordWrap():
        words = label.text().split()
        widest = max(map(label.fontMetrics().horizontalAdvance, words), default=0)
        return widest > label.width() or label.heightForWidth(label.width()) > label.height() + 1
    return label.fontMetrics().horizontalAdvance(label.text()) > label.width() + 1


def is_choice_cut(chooser):
    text, metrics = chooser.currentText(), chooser.fontMetrics()
    if isinstance(chooser, PresetChooser):
        return not chooser.text_box().contains(
            metrics.boundingRect(chooser.text_box(), WRAPPED, text)
        )
    chooser.initStyleOption(option := QStyleOptionComboBox())
    part = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
    return metrics.horizontalAdvance(text) > chooser.style().subControlRect(*part, chooser).width()


def cut_in_widgets(user):
    shown = user.window.page
    for label in user.visible(QLabel, within=shown):
        if label.text() and is_cut(label):
            yield label.text()
    for each in user.visible(QAbstractButton, within=shown):
        if each.text() and each.sizeHint().width() > each.width() + 2:
            yield each.text()
    for each in user.visible(QComboBox, within=shown):
        if is_choice_cut(each):
            yield each.currentText()
    for area in user.visible(QScrollArea, within=shown):
        if area.widget().width() > area.viewport().width():
            yield "The column of controls"
    on_cards = {label.text() for label in user.visible(QLabel, within=shown.stage.headlines)}
    for each in user.scene.headlines:
        yield from {each.label, each.value, each.note} - on_cards - {""}


def cut_in_chart(canvas):
    chart, theme, heading = canvas.chart, canvas.theme, canvas._header
    title, box = heading.title
    wrapped = QFontMetricsF(theme.font(13, bold=True)).boundingRect(
        box, Qt.TextFlag.TextWordWrap, title
    )
    if title != chart.title or (title and wrapped.height() > box.height() + 2):
        yield chart.title
    written = {heading.hint[0], *(entry.label for entry, _ in heading.entries)}
    yield from {chart.hint, *(entry.label for entry in header.legend(chart.marks))} - written
    across, up = (each.boundingRect() for each in canvas._labels)
    for text, room in (
        (chart.x.label * canvas.labels_x, across.width()),
        (chart.y.label, up.height()),
    ):
        if theme.fitted(text, room, 12)[1] != text:
            yield text


def cut_in_table(view):
    table, grid = view.table, view.grid
    measure = table.fontMetrics().horizontalAdvance
    for index, column in enumerate(zip(grid.header, *grid.rows, strict=True)):
        lines = {line for text in column for line in text.split("\n")}
        yield from (line for line in lines if measure(line) + 6 > table.columnWidth(index))


def cut_texts(user):
    for _ in range(3):  # Each layout that changes asks its parent's to follow.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    yield from cut_in_widgets(user)
    for pane in user.window.page.stage.panes:
        if isinstance(pane, Canvas):
            yield from cut_in_chart(pane)
        elif not isinstance(pane, EquationsView):  # Typeset lines shrink until they fit.
            yield from cut_in_table(pane)


@pytest.mark.parametrize("projector", [False, True], ids=["desk", "projector"])
@pytest.mark.parametrize("panel", PANELS)
def test_no_text_is_cut_in_any_preset(new_user, monkeypatch, panel, projector):
    user = new_user(panel)
    store, window = user.store, user.window
    window.menuBar().setVisible(not projector)
    if projector:  # With the controls brought back, which leaves the least room.
        store.show(theme=replace(store.display.theme, projector=True), guide=False)
    user.settle()
    window.setUpdatesEnabled(False)
    cut = {}
    for view in REGISTRY.panel(panel).views:
        for preset in view.presets:
            output = preset_output(panel, view.id, preset.id)
            monkeypatch.setattr(page, "compute_output", lambda r, o=output: replace(o, request=r))
            user.open(panel, preset=preset.id)
            for details in (store.display.details, not store.display.details):
                store.show(details=details)
                for text in cut_texts(user):
                    cut.setdefault(text, (preset.id, "details" * details))
    assert (window.width(), window.height()) == (1280, 720)
    assert not cut, "\n".join(f"Cut in {where}: {text}" for text, where in cut.items())
