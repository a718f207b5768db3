"""A formula whose numbers change in a drag. It is typeset in pieces, which are used again."""

import re
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from estimgui.ui.prose.formulas import LONGEST_FORMULA, TypesetFormula, in_colour, typeset

_GAP = r"\phantom{0}"
"""Stands for the digit beyond each cut, so that operators keep their spacing."""
_TOKEN = re.compile(
    r"(?P<opens>\{|\\left\b|\\begin\b)|(?P<closes>\}|\\right\b|\\end\b)|\\[a-zA-Z]+\d*|\\."
    r"|(?<![\^_\d.])(?P<number>\d+\.\d+|\d{2,})(?![\d.]|\s*[\^_])|(?P<equals> (?== ))"
)


def pieces_of(latex: str) -> list[str]:
    """Outside groups, it is cut before each equals sign and around each digit of a number."""
    pieces, depth, start = [], 0, 0
    for token in _TOKEN.finditer(latex) if len(latex) <= LONGEST_FORMULA else ():
        depth += bool(token["opens"]) - bool(token["closes"])
        if (token["number"] or token["equals"]) and not depth:
            digits = (r"\text{.}" if each == "." else each for each in token[0].strip())
            pieces += [latex[start : token.start()], *digits]
            start = token.end()
    pieces = [each for each in (*pieces, latex[start:]) if each.strip()] or [latex]
    last = len(pieces) - 1
    return [_GAP * (i > 0) + each + _GAP * (i < last) for i, each in enumerate(pieces)]


def typeset_pieces(latex: str) -> list[TypesetFormula]:
    """Safe on any thread. The first is the overlap of two neighbours, and the rest are drawn."""
    return [typeset(each, False) for each in (2 * _GAP, *pieces_of(latex))]


@lru_cache(maxsize=256)
def _drawing(piece: TypesetFormula, colour: str) -> tuple[QSvgRenderer, QRectF]:
    renderer = QSvgRenderer(QByteArray(in_colour(piece, colour))) if piece.svg else QSvgRenderer()
    return renderer, renderer.viewBoxF()


class JoinedFormula:
    """The result of `typeset_pieces`, side by side on one baseline."""

    def __init__(self, pieces: Sequence[TypesetFormula], colour: str) -> None:
        self.is_valid = all(piece.svg for piece in pieces)
        (_, overlap), *drawings = (_drawing(piece, colour) for piece in pieces)
        self._placed: list[tuple[QSvgRenderer, QRectF]] = []
        self._bounds, left = QRectF(), 0.0
        for renderer, box in drawings if self.is_valid else ():
            self._placed.append((renderer, placed := box.translated(left, 0)))
            self._bounds = self._bounds.united(placed)
            left += box.right() - overlap.right()

    def size(self) -> QSizeF:
        return self._bounds.size()

    def paint(self, painter: QPainter, corner: QPointF, scale: float) -> None:
        for renderer, box in self._placed:
            place = corner + (box.topLeft() - self._bounds.topLeft()) * scale
            renderer.render(painter, QRectF(place, box.size() * scale))
