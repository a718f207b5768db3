"""One palette with fixed meanings, in light and dark, and the sizes that follow the text."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication

from estimgui.scene.marks import LineStyle, Role

# Light, dark. Hues follow Okabe and Ito, shifted to keep 3:1 against the page.
COLOURS = {
    "page": ("#ffffff", "#15191f"),
    "side": ("#f3f5f8", "#1e242c"),
    "field": ("#ffffff", "#343e4b"),
    "ink": ("#1b2430", "#e9edf2"),
    "quiet": ("#556070", "#a9b4c2"),
    "edge": ("#c9d0da", "#46515f"),
    "grid": ("#eceff3", "#242b35"),
    "accent": ("#0b63b0", "#6db8f7"),
    "tint": ("#e3eefa", "#20364c"),
    "pointed": ("#ffeb99", "#4d4310"),
    "note": ("#fff5da", "#3b3218"),
    "alarm": ("#fde7e4", "#4a2321"),
    "surface": ("#92a5bf", "#566b8b"),
    "data": ("#526075", "#aab6c6"),
    "truth": ("#008a5e", "#3fd0a0"),
    "estimate": ("#0b6bc2", "#5fb0f7"),
    "prior": ("#9048b8", "#cf9bf0"),
    "theory": ("#1b2430", "#e9edf2"),
    "guess": ("#d97400", "#ffab40"),
    "error": ("#cc3322", "#ff7d6e"),
    "muted": ("#a3adba", "#66727f"),
    "rival1": ("#00929e", "#4fd5e0"),
    "rival2": ("#c93d8b", "#f78cc4"),
    "rival3": ("#a88700", "#e6d04f"),
    "rival4": ("#7d4e2a", "#b79c8c"),
    "bias": ("#b5487f", "#ec92bf"),
    "variance": ("#3a9ac4", "#74c6ea"),
}
LINES: dict[Role, LineStyle] = {
    "truth": "dash",
    "prior": "dashdot",
    "theory": "dot",
    "rival1": "dash",
    "rival2": "dashdot",
    "rival3": "dot",
    "bias": "dash",
}
BASE_PIXELS = 13
PROJECTOR_SCALE = 1.4
SHORTEST_SCREEN = 512
"""The height, at the usual text size, below which stacked plots cannot be read."""


def projector_scale_for(screen_height: int) -> float:
    """A screen that the system already enlarges has less room to enlarge again."""
    return min(PROJECTOR_SCALE, max(1.0, round(screen_height / SHORTEST_SCREEN, 1)))


@lru_cache(maxsize=512)
def _colour(code: str, opacity: float) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(min(1.0, max(0.0, opacity)))
    return colour


@cache
def _family() -> str:
    """By its real name, not an alias such as "Sans Serif", so that an SVG can name it."""
    return QFontInfo(QApplication.font()).family()


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(_family())
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@cache
def _metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(_font(pixels, bold))


@lru_cache(maxsize=1024)
def _width(text: str, pixels: int, bold: bool) -> float:
    return _metrics(pixels, bold).horizontalAdvance(text)


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    text_scale: float = 1.0
    projector: bool = False
    projector_scale: float = PROJECTOR_SCALE

    @property
    def _enlargement(self) -> float:
        return self.projector_scale if self.projector else 1.0

    @cached_property
    def scale(self) -> float:
        return self.text_scale * self._enlargement

    @cached_property
    def line_scale(self) -> float:
        return round(1 + 1.75 * (self._enlargement - 1), 2)

    def px(self, pixels: float) -> int:
        return round(pixels * self.scale)

    def hex(self, name: str) -> str:
        return COLOURS[name][self.dark]

    def colour(self, name: str, opacity: float = 1.0) -> QColor:
        return _colour(COLOURS[name][self.dark], opacity)

    def band_colour(self, depth: float) -> QColor:
        """From the page at 0 to the bottom of a loss surface at 1. Opaque, which paints fastest."""
        ends = (self.colour(name) for name in ("page", "surface"))
        channels = zip(*((end.red(), end.green(), end.blue()) for end in ends), strict=True)
        red, green, blue = (round(a + (b - a) * depth) for a, b in channels)
        return QColor(red, green, blue)

    def text_colour(self, role: Role) -> QColor:
        """A role's colour, deepened until it is legible as text."""
        colour = self.colour("quiet" if role == "muted" else role)
        return colour if self.dark else colour.darker(130)

    def font(self, pixels: float = BASE_PIXELS, *, bold: bool = False) -> QFont:
        return _font(self.px(pixels), bold)

    def width(self, text: str, pixels: float, *, bold: bool = False) -> float:
        return _width(text, self.px(pixels), bold)

    def fitted(
        self, text: str, width: float, pixels: int, *, bold: bool = False
    ) -> tuple[QFont, str]:
        """A font of up to `pixels` in which the text fits; cutting it is the last resort."""
        smallest = ceil(9 / self._enlargement)  # The projector enlarges every size.
        for size in range(pixels, smallest - 1, -1):
            if self.width(text, size, bold=bold) <= width:
                return self.font(size, bold=bold), text
        cut = _metrics(self.px(size), bold).elidedText(text, Qt.TextElideMode.ElideRight, width)
        return self.font(size, bold=bold), cut

    def palette(self, background: str = "side", text: str = "ink") -> QPalette:
        role = QPalette.ColorRole
        palette = QPalette(self.colour("field"), self.colour(background))
        for name, roles in {
            "field": (role.Base, role.Button, role.ToolTipBase),
            "side": (role.AlternateBase,),
            "accent": (role.Highlight, role.Link, role.LinkVisited, role.Accent),
            "page": (role.HighlightedText,),
            "quiet": (role.PlaceholderText,),
            "edge": (role.Mid,),
        }.items():
            for each in roles:
                palette.setColor(each, self.colour(name))
        palette.setColor(role.WindowText, self.colour(text))
        for each in (role.Text, role.ButtonText, role.ToolTipText):
            palette.setColor(each, self.colour("ink"))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, self.colour("muted"))
        palette.setColor(QPalette.ColorGroup.Disabled, role.Button, self.colour("page"))
        return palette

    def table_palette(self) -> QPalette:
        palette = self.palette("side")
        palette.setColor(QPalette.ColorRole.Base, self.colour("page"))
        palette.setColor(QPalette.ColorRole.Button, self.colour("side"))
        return palette
