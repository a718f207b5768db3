"""Choosing a question's answer by clicking a number on screen."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from estimgui.ui.lessons.editor.step_form import StepForm
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.headlines import HeadlineCard
from estimgui.ui.window.main_window import MainWindow


@overrides_qt
class KeyPicker(QObject):
    def __init__(self, window: MainWindow, form: StepForm) -> None:
        super().__init__(form)
        self._window, self._form, self._button = window, form, form.asked.pick
        self._button.toggled.connect(self._explain)
        window.output_shown.connect(self._watch)

    def _watch(self) -> None:
        if self._button.isChecked():
            for card in self._window.findChildren(HeadlineCard):
                card.installEventFilter(self)

    def _explain(self, is_on: bool) -> None:
        self._watch()
        if is_on:
            self._window.banner.confirm("Click one of the numbers above the plot. F4 shows more.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.MouseButtonPress and self._button.isChecked()
        if not (is_press and isinstance(event, QMouseEvent) and isinstance(watched, HeadlineCard)):
            return False
        self._button.setChecked(False)
        found = [
            each
            for each in self._form.quantities
            if each.is_number and watched.headline.id in (each.name, each.name.partition("[")[0])
        ]
        if found and watched.headline.formula:
            self._form.asked.take_formula(watched.headline.formula)
        elif not found:
            self._window.banner.warn("That is not a number of this step's scene; choose another.")
        elif len(found) == 1:
            self._form.asked.take_key(found[0].name)
        else:
            menu = QMenu(self._form)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for each in found:
                take = partial(self._form.asked.take_key, each.name)
                menu.addAction(each.caption.replace("&", "&&"), take)
            menu.popup(event.globalPosition().toPoint())
        return True
