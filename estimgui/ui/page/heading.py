"""The top of a tab: the view's question, and the chooser of views."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QLayout, QSizePolicy, QWidget

from estimgui.model.view import View
from estimgui.ui.store import Store
from estimgui.ui.widgets import Chooser, Pill, box, plain_label

_GAP = 2
_MARGINS = 30
_SHORT_PAGE = 500


class Heading(QWidget):
    """Each view has a button where all of them fit; elsewhere they make a drop-down list."""

    def __init__(self, views: Sequence[View[Any]], store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._views, self._store = views, store
        theme = store.display.theme
        self.question = plain_label("", self, wrap=True)
        self.question.setFont(theme.font(15 if theme.projector else 17, bold=True))
        self.question.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        font = theme.font(12 if theme.projector else 13)
        self._buttons = QWidget(self)
        self._pills = {view.id: Pill(view.label, self._buttons) for view in views}
        for view_id, pill in self._pills.items():
            pill.setObjectName(view_id)
            pill.setFont(font)
            pill.clicked.connect(partial(store.go_to_view, view_id))
        box(self._buttons, *self._pills.values(), across=True, spacing=_GAP)
        self._buttons.hide()
        self._list = Chooser(self)
        self._list.setObjectName("view")
        self._list.setAccessibleName("View")
        self._list.setFont(font)
        self._list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._list.offer([(v.id, f"{n}. {v.label}") for n, v in enumerate(views, 1)], None)
        self._list.activated.connect(lambda: store.go_to_view(self._list.currentData()))
        self._row = box(self, self.question, self._buttons, self._list, across=True)
        self._row.setContentsMargins(8, 5, 8, 3)
        self._row.setStretch(0, 1)
        self._row.setAlignment(self._buttons, Qt.AlignmentFlag.AlignLeft)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumWidth(1)  # The buttons must not stop the window from becoming narrow.

    def show_view(self, view: View[Any]) -> None:
        self.question.setText(view.question)
        self._list.setCurrentIndex(self._list.findData(view.id))
        for view_id, pill in self._pills.items():
            pill.setChecked(view_id == view.id)

    def arrange(self, room: QSize, *, has_chooser: bool) -> None:
        """In one way for all of a tab's views, so that no button moves from under the mouse."""
        has_chooser &= len(self._views) > 1
        measure = self.question.fontMetrics().horizontalAdvance
        question = max(measure(view.question) for view in self._views)
        buttons = sum(pill.sizeHint().width() + _GAP for pill in self._pills.values())
        spare = room.width() - _MARGINS - buttons
        is_beside = spare >= question
        # A projector or a small screen has no height to spare for a row of its own.
        is_short = self._store.display.theme.projector or room.height() < _SHORT_PAGE
        is_above = not is_beside and spare >= 0 and not is_short
        self._buttons.setVisible(has_chooser and (is_beside or is_above))
        self._list.setVisible(has_chooser and not (is_beside or is_above))
        direction = self._row.Direction
        self._row.setDirection(direction.BottomToTop if is_above else direction.LeftToRight)
