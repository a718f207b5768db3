"""Explains what is pointed at or focused, on a card that links to the view that shows it."""

from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QCursor, QHelpEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.headlines import HeadlineCard
from estimgui.ui.window.main_window import MainWindow

if TYPE_CHECKING:
    from estimgui.text.glossary.mentions import Mention
    from estimgui.ui.window.mentions import Spot

WIDTH = 340
WATCH_MS = 250


@overrides_qt
class Explainer(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self._source = QRect()
        self.card = QLabel(window)
        self.card.setTextFormat(Qt.TextFormat.RichText)
        self.card.setWordWrap(True)
        self.card.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.card.linkActivated.connect(self._follow)
        self.card.hide()
        self._watch = QTimer(self)
        self._watch.setInterval(WATCH_MS)
        self._watch.timeout.connect(self._hide_once_left)
        for signal in (self._store.changed, self._store.display_changed, window.home_changed):
            signal.connect(self.hide)
        # A request for a tooltip rises to the window, so no moving of the mouse has to be watched.
        window.installEventFilter(self)
        if isinstance(running := QApplication.instance(), QApplication):
            running.focusChanged.connect(self._explain_focus)

    def _spots(self, widget: QWidget) -> list["Spot"]:
        from estimgui.ui.window.mentions import spots  # The glossary is read on first use.

        return spots(widget, self._store.session.place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self._window.is_home:
            widget: QWidget | None = self._window.childAt(event.pos())
            while widget:
                point = widget.mapFrom(self._window, event.pos())
                if under := [spot for spot in self._spots(widget) if spot.box.contains(point)]:
                    self._show(widget, under[0])
                    self._watch.start()
                    return True
                widget = widget.parentWidget()
        return False

    def _explain_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if not self._watch.isActive():
            self.hide()
        if isinstance(focused, HeadlineCard) and self._window.isAncestorOf(focused):
            for spot in self._spots(focused):
                self._watch.stop()
                self._show(focused, spot, "Press Ctrl+I and then Enter to open that view.")
                focused.setAccessibleDescription(spot.mentions[0].term.text)

    def in_focus_or_sight(self) -> list["Mention"]:
        """For the keyboard: what the focused widget mentions, and then all the rest."""
        shown = [each for each in self._window.findChildren(QWidget) if each.isVisible()]
        widgets = sorted(shown, key=lambda each: not each.hasFocus())
        found = (
            each for widget in widgets for spot in self._spots(widget) for each in spot.mentions
        )
        return list(dict.fromkeys(found))

    def _paragraph(self, mention: "Mention") -> str:
        term, session = mention.term, self._store.session
        panel, view = term.place
        words = f"<b>{escape(mention.title)}</b><br>{escape(term.text)}"
        if term.place != session.place:
            label = session.registry.panel(panel).view(view).label
            link = escape(f"See it in {session.registry.titles[panel]}: {label}")
            colour = self._store.display.theme.hex("accent")
            words += f'<br><a href="{term.view}" style="color: {colour}">{link}</a>'
        return f'<p style="margin: 4px 0">{words}</p>'

    def _show(self, widget: QWidget, spot: "Spot", keys: str = "") -> None:
        theme, card, window = self._store.display.theme, self.card, self._window
        has_link = spot.mentions[0].term.place != self._store.session.place
        card.setText("".join(map(self._paragraph, spot.mentions)) + keys * has_link)
        card.setFont(theme.font(12))
        card.setStyleSheet(
            f"background: {theme.hex('tint')}; color: {theme.hex('ink')}; padding: 5px 9px;"
            f"border: 1px solid {theme.hex('accent')}; border-radius: 6px;"
        )
        width = min(window.width(), theme.px(WIDTH * (1.5 if len(spot.mentions) > 3 else 1)))
        height = card.heightForWidth(width)
        self._source = source = spot.box.translated(widget.mapTo(window, QPoint()))
        left, top = min(source.left(), window.width() - width - 4), source.bottom() + 2
        if top + height > window.height():
            top = source.top() - height - 2
        if top < 0:
            left, top = source.left() - width - 2, (window.height() - height) // 2
        card.setGeometry(max(0, left), max(0, top), width, height)
        card.show()
        card.raise_()

    def _hide_once_left(self) -> None:
        reach = self.card.geometry().united(self._source).adjusted(-6, -6, 6, 6)
        if not reach.contains(self._window.mapFromGlobal(QCursor.pos())):
            self.hide()

    def hide(self) -> None:
        self._watch.stop()
        self.card.hide()

    def _follow(self, view: str) -> None:
        self._store.go(self._store.session.at(*view.split("/")))
