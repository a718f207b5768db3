"""The manual, the sheet of shortcuts and About, all offline."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QAction,
    QKeySequence,
    QPixmap,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTextBrowser, QWidget

from estimgui.bundled import bundled
from estimgui.tables.examples import examples
from estimgui.ui import dialogs
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.widgets import Chooser, box, button, plain_label

_OTHER_KEYS = (
    ("Go to the next or previous control", "Tab, Shift+Tab"),
    ("Go to the next or previous tab", "Ctrl+Tab, Ctrl+Shift+Tab"),
    ("Slider: a step, or an end", "Arrows, Home, End"),
    ("A coin: add heads, or tails", "H, T"),
    ("Plot: select the next or previous handle", "Space, Shift+Space"),
    ("Plot: read the next or previous mark", "N, Shift+N"),
    ("Plot: zoom in, zoom out, reset the zoom", "+, -, 0"),
    ("Plot: pan", "Ctrl+Arrows"),
    ("Plot: enlarge it, or show all the plots", "E"),
    ("Plot: move it, or move it further", "Arrows, Shift+Arrows"),
    ("Plot: remove the selected point", "Delete"),
    ("Plot: click at the pointer", "Enter"),
    ("Plot: draw with the pointer", "Shift+Arrows"),
    ("Plot: copy it, save it or list its values", "Menu key"),
)
_WIDEST_PICTURE = 800


@overrides_qt
class _Manual(QTextBrowser):
    def name_headings(self, source: QUrl) -> None:
        """Qt gives a Markdown heading no anchor. These are named as GitHub names them."""
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel():
                anchor, cursor = QTextCharFormat(), QTextCursor(block)
                anchor.setAnchor(True)
                anchor.setAnchorNames(
                    [re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")]
                )
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(anchor)
            block = block.next()
        self.scrollToAnchor(source.fragment())

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        picture = QPixmap()
        picture.loadFromData(found)
        width = round(_WIDEST_PICTURE * self.devicePixelRatioF())
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        return picture


def show_manual(parent: QWidget, page: str = "README.md") -> None:
    dialog = dialogs.new_dialog(parent, "estimgui manual", 900, 680)
    text = _Manual(dialog)
    text.setAccessibleName("Manual")
    text.setOpenLinks(False)
    text.document().setDocumentMargin(16)

    def follow(link: QUrl) -> None:
        if link.isRelative():
            text.setSource(text.source().resolved(link))

    def turn_to(name: str) -> None:
        text.setSource(QUrl.fromLocalFile(bundled("docs/README.md")).resolved(QUrl(name)))

    text.anchorClicked.connect(follow)
    text.sourceChanged.connect(text.name_headings)
    back, contents = (
        button("Back", dialog, text.backward),
        button("Contents", dialog, lambda: turn_to("README.md")),
    )
    close = button("Close", dialog, dialog.close)
    box(dialog, text, box(None, back, contents, None, close, across=True), margin=8)
    dialog.show()
    turn_to(page)


def show_shortcuts(parent: QWidget) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    rows = [
        (action.text().replace("&", "").rstrip("…"), action.shortcut().toString(native))
        for action in parent.actions()
        if isinstance(action, QAction) and not action.shortcut().isEmpty()
    ]
    dialog = dialogs.new_dialog(parent, "Keyboard shortcuts", 560, 640)
    table = dialogs.sheet("Shortcuts", ("To do this", "Press"), [*_OTHER_KEYS, *rows], dialog)
    box(
        dialog,
        table,
        box(None, None, button("Close", dialog, dialog.close), across=True),
        margin=10,
    )
    dialog.show()


def show_about(parent: QWidget) -> None:
    dialog = dialogs.new_dialog(parent, "About estimgui", 760, 560)
    folder = bundled("resources/licences")
    texts = {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8", errors="replace")
        for path in sorted(folder.rglob("*"), key=lambda path: (path.name != "NOTICE.md", path))
        if path.is_file()
    }
    credits = (f"{each.title}\n{each.credit}\n{each.licence}" for each in examples().values())
    texts["Example data sets"] = "\n\n".join(credits)
    chooser, text = Chooser(dialog), QPlainTextEdit(dialog)
    text.setReadOnly(True)
    chooser.setAccessibleName("Licence")
    text.setAccessibleName("Licence text")
    chooser.currentTextChanged.connect(lambda name: text.setPlainText(texts[name]))
    chooser.offer([(name, name) for name in texts], next(iter(texts)))
    version = QApplication.applicationVersion()
    words = f"estimgui {version}: learn parameter estimation by dragging sliders and points."
    close = box(None, None, button("Close", dialog, dialog.close), across=True)
    box(dialog, plain_label(words, dialog, wrap=True), chooser, text, close, margin=12)
    dialog.show()
