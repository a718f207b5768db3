"""Formulas, typeset once each and off the path to the first frame."""

import html
import re
import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from estimgui.text.speech import spoken

LONGEST_FORMULA = 600
_MOST_LAYOUTS = 20_000
"""About half a second of typesetting, which nothing can interrupt."""
_LAID_OUT_ONCE = ("mfrac", "msub", "msup", "msubsup", "mtable", "mtr")
_ALIGNED = re.compile(r"(\\(?:begin|end))\s*\{(?:aligned|gathered|align|gather\*?)\}")
_BEFORE_A_SIGN = frozenset("=≈≠<>≤≥∝←→([,+×·")
TYPESET_SIZE = 20
_INK = "#010203"
_lock = threading.Lock()


@dataclass(frozen=True)
class TypesetFormula:
    """`svg` is empty where the LaTeX could not be typeset."""

    svg: str
    speech: str


def _layouts(element: ElementTree.Element) -> int:
    """ziamath lays out a group's contents twice, so the work doubles with each level of nesting."""
    times = 1 if element.tag.rpartition("}")[2] in _LAID_OUT_ONCE else 2
    return 1 + times * sum(map(_layouts, element))


def _correct_operators(mathml: ElementTree.Element) -> None:
    """ziamath stretches every hat, and spaces the sign in x = −1 as a subtraction."""
    for group in mathml.iter():
        for before, each in pairwise(group):
            if each.text == "\N{COMBINING CIRCUMFLEX ACCENT}" and group.get("accent"):
                each.text = "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"
            elif each.text == "−" and before.text in _BEFORE_A_SIGN:
                each.set("form", "prefix")


def _known(latex: str) -> str:
    return _ALIGNED.sub(r"\1{align*}", latex)


@lru_cache(maxsize=1024)
def speech_of(latex: str) -> str:
    """Quick, so that a formula can be read out before it is typeset."""
    from latex2mathml.converter import convert

    try:
        return spoken(convert(_known(latex))) if len(latex) <= LONGEST_FORMULA else latex
    except Exception:  # Malformed LaTeX raises a dozen unrelated types.
        return latex


@lru_cache(maxsize=1024)
def typeset(latex: str, inline: bool) -> TypesetFormula:
    """Slow, and safe on any thread."""
    with _lock:
        import ziamath
        from ziamath.tex import tex2mml

        # QtSvg garbles ziamath's SVG 2 output while reporting it valid.
        ziamath.config.svg2 = False
        if len(latex) > LONGEST_FORMULA:
            return TypesetFormula("", latex)
        try:
            mathml = ElementTree.fromstring(tex2mml(_known(latex), inline))
            if _layouts(mathml) > _MOST_LAYOUTS:
                return TypesetFormula("", latex)
            _correct_operators(mathml)
            mathml.set("mathcolor", _INK)
            drawn = ziamath.Math(ElementTree.tostring(mathml, "unicode"), size=TYPESET_SIZE)
            return TypesetFormula(drawn.svg(), speech_of(latex))
        except Exception:  # Malformed LaTeX raises a dozen unrelated types.
            return TypesetFormula("", latex)


def in_colour(formula: TypesetFormula, colour: str) -> bytes:
    return formula.svg.replace(_INK, html.escape(colour)).encode()


def picture(
    formula: TypesetFormula,
    pixels: float,
    widest: float,
    colour: str,
    ratio: float,
    inline: bool = False,
) -> QImage:
    """The formula at a text size of `pixels`, or smaller if it would be wider than `widest`."""
    renderer = QSvgRenderer(QByteArray(in_colour(formula, colour)))
    if inline:
        # Qt centres a picture just above the line, so blank space puts the baseline, y = 0, there.
        box, centre = renderer.viewBoxF(), -0.12 * TYPESET_SIZE
        half = max(centre - box.top(), box.bottom() - centre)
        renderer.setViewBox(QRectF(box.left(), centre - half, box.width(), 2 * half))
    size = QSizeF(renderer.viewBoxF().size()).expandedTo(QSizeF(1, 1))
    size *= min(pixels / TYPESET_SIZE, widest / size.width(), 600 / size.height()) * ratio
    image = QImage(
        size.toSize().expandedTo(QSizeF(1, 1).toSize()), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.setDevicePixelRatio(ratio)
    return image


def followed_by(image: QImage, sign: str, font: QFont, colour: str) -> QImage:
    """Qt may break a line after any picture, so a comma or full stop becomes part of it."""
    metrics, size = QFontMetrics(font), image.deviceIndependentSize()
    room = round(metrics.horizontalAdvance(sign) * image.devicePixelRatio())
    above = max(0, round(metrics.height() * 1.1 * image.devicePixelRatio()) - image.height()) // 2
    wider = image.copy(0, -above, image.width() + room, image.height() + 2 * above)
    baseline = wider.deviceIndependentSize().height() / 2 + metrics.xHeight() / 4
    with QPainter(wider) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(size.width(), baseline), sign)
    return wider
