"""The example data sets, each with its credit and licence."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from estimgui.tables.examples import examples
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, button, plain_label


class ExampleList(QWidget):
    chosen = Signal(str)

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        layout = box(self, spacing=14)
        layout.setContentsMargins(0, 0, 8, 0)
        for id, example in examples().items():
            title = plain_label(example.title, self, wrap=True)
            title.setFont(theme.font(bold=True))
            use = button("Use", self, partial(self.chosen.emit, id))
            use.setAccessibleName(f"Use {example.title}")
            use.setFixedWidth(theme.px(52))
            credit = plain_label(f"{example.credit}. Licence: {example.licence}.", self, wrap=True)
            credit.setFont(theme.font(11))
            credit.setPalette(theme.palette(text="quiet"))
            about = plain_label(example.description, self, wrap=True)
            layout.addLayout(
                box(None, box(None, title, use, across=True), about, credit, spacing=2)
            )
        layout.addStretch(1)
