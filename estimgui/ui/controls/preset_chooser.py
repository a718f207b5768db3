"""The drop-down list of a view's presets."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox, QWidget

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.widgets import Chooser

WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


@overrides_qt
class PresetChooser(Chooser):
    """Two lines high, because a preset's name is a phrase."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("preset")
        self.setAccessibleName("Preset")
        self.setPlaceholderText("Your own settings")
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 10)

    def text_box(self) -> QRect:
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        return self.style().subControlRect(box, option, field, self).adjusted(2, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        role = QPalette.ColorRole
        with QPainter(self) as painter:
            self.style().drawComplexControl(
                QStyle.ComplexControl.CC_ComboBox, option, painter, self
            )
            text = self.currentText()
            painter.setPen(self.palette().color(role.ButtonText if text else role.PlaceholderText))
            painter.drawText(self.text_box(), WRAPPED, text or self.placeholderText())
