"""Formulas, typeset once each and off the path to the first frame."""

import html
import re
import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QPointF, QRect, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QImage, QPainter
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
) -> QImage:
    """The formula at a text size of `pixels`, or smaller if it would be wider than `widest`."""
    renderer = QSvgRenderer(QByteArray(in_colour(formula, colour)))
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


def on_baseline(
    formula: TypesetFormula, image: QImage, sign: str, font: QFont, colour: str
) -> tuple[QImage, QFont]:
    """The picture for a line of text, and a font whose descent is its depth below the baseline.

    Qt may break a line after any picture, so the punctuation `sign` becomes part of it.
    """
    box = QSvgRenderer(QByteArray(formula.svg.encode())).viewBoxF()
    size, ratio = image.deviceIndependentSize(), image.devicePixelRatio()
    above = round(size.height() * -box.top() / max(1, box.height()))
    deep, metrics = QFont(font), QFontMetrics(font)
    depth = max(1, (size.height() - above - 0.5) / max(1, metrics.descent()))
    deep.setPixelSize(round(QFontInfo(font).pixelSize() * depth))
    below = QFontMetrics(deep).descent()
    baseline = max(above, metrics.ascent())
    width = size.width() + metrics.horizontalAdvance(sign)
    frame = (0, above - baseline, width, baseline + below)
    image = image.copy(QRect(*(round(ratio * each) for each in frame)))
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(size.width(), baseline), sign)
    return image, deep
