"""The buttons under the charts."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QApplication, QPushButton, QWidget

from estimgui.scene.scene import Action, Play
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.animator import FRAMES_PER_SECOND, Animator
from estimgui.ui.store import Store
from estimgui.ui.widgets import button

_GAP = 6


def _look(action: Action | Play) -> tuple[object, ...]:
    return (
        (action.label, action.enabled, action.key)
        if isinstance(action, Action)
        else (action.label,)
    )


@overrides_qt
class ActionBar(QWidget):
    def __init__(self, store: Store, animator: Animator, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._animator = store, animator
        self._actions: Sequence[Action | Play] = ()
        self._buttons: list[QPushButton] = []
        self._keys: dict[str, QShortcut] = {}
        self._heights: dict[int, int] = {}
        if isinstance(running := QApplication.instance(), QApplication):
            running.focusChanged.connect(self._offer_keys)
        self.hide()

    def show_actions(self, actions: Sequence[Action | Play]) -> None:
        before, self._actions = self._actions, actions
        if list(map(_look, before)) == list(map(_look, actions)):
            return
        for index in range(len(self._buttons), len(actions)):
            self._buttons.append(made := button("", self, partial(self._press, index)))
            made.toggled.connect(self._label)
        self._label()
        self._offer_keys()
        if self.isHidden() == bool(actions):
            self.setVisible(bool(actions))

    def _keyed(self) -> dict[str, int]:
        return {
            action.key: index
            for index, action in enumerate(self._actions)
            if isinstance(action, Action) and action.key and action.enabled
        }

    def _offer_keys(self) -> None:
        """A text field keeps its letters by itself, but a table that is typed over does not."""
        keyed = self._keyed()
        for key in keyed.keys() - self._keys.keys():
            self._keys[key] = shortcut = QShortcut(QKeySequence(key), self)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(lambda key=key: self._press(self._keyed()[key]))
        for key, shortcut in self._keys.items():
            is_in_table = isinstance(QApplication.focusWidget(), QAbstractItemView)
            shortcut.setEnabled(key in keyed and not is_in_table)

    def _label(self) -> None:
        for index, each in enumerate(self._buttons):
            if each.isHidden() == (index < len(self._actions)):
                each.setVisible(index < len(self._actions))
        for each, action in zip(self._buttons, self._actions, strict=False):
            each.setCheckable(isinstance(action, Play))
            each.setEnabled(isinstance(action, Play) or action.enabled)
            if each.accessibleName() != (text := "Pause" if each.isChecked() else action.label):
                each.setText(text.replace("&", "&&"))
                each.setAccessibleName(text)
        self._heights = {}
        self._place()

    def _rows(self, width: int) -> list[list[tuple[QPushButton, int]]]:
        """Each button with its width. Short labels give up their room before a row is added."""
        shown = self._buttons[: len(self._actions)]
        widths = [each.sizeHint().width() for each in shown]
        if sum(widths) + _GAP * (len(shown) - 1) > width:
            widths = [each.fontMetrics().horizontalAdvance(each.text()) + 14 for each in shown]
        rows: list[list[tuple[QPushButton, int]]] = []
        for each, needed in zip(shown, widths, strict=True):
            if not rows or sum(taken + _GAP for _, taken in rows[-1]) + needed > width:
                rows.append([])
            rows[-1].append((each, needed))
        return rows

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            rows = (row[0][0].sizeHint().height() + _GAP for row in self._rows(width))
            self._heights = {width: max(0, sum(rows) - _GAP)}
        return self._heights[width]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        for number, row in enumerate(self._rows(self.width())):
            left = (self.width() + _GAP - sum(width + _GAP for _, width in row)) // 2
            for each, width in row:
                height = each.sizeHint().height()
                each.setGeometry(left, number * (height + _GAP), width, height)
                left += width + _GAP

    def _press(self, index: int) -> None:
        action, store = self._actions[index], self._store
        if isinstance(action, Action):
            self._animator.stop()
            store.attempt(lambda: action.apply(store.session.settings))
            return
        per_second = min(FRAMES_PER_SECOND, action.per_second)
        stride = max(1, round(action.per_second / per_second))
        is_first = True

        def step() -> bool:
            nonlocal is_first
            now = self._actions[index] if index < len(self._actions) else None
            if not isinstance(now, Play):
                return False
            at = store.session.settings.values()[now.key]
            rewinds, is_first = is_first and (at is None or at >= now.last), False
            target = now.first if rewinds else min(now.last, at + stride)
            return store.change(**{now.key: target}) and target < now.last

        self._animator.toggle(self._buttons[index], step, per_second)
