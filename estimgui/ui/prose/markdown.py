"""Markdown with formulas. It loads no file and follows no link by itself."""

import re
from collections.abc import Iterator, Mapping

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QFont,
    QImage,
    QKeyEvent,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextImageFormat,
)
from PySide6.QtWidgets import QFrame, QTextBrowser, QWidget

from estimgui.text.dollar_math import DOLLAR_MATH
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.prose.formulas import TypesetFormula, on_baseline, picture, speech_of, typeset
from estimgui.ui.runner import Runner
from estimgui.ui.screen_reader import announce, say_again, speak_as
from estimgui.ui.theme import Theme

_CODE = (
    r"^[ >]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)(?:\n[ >]*(?P=fence)[`~]* *$|\Z)"
    r"|(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?! *\n))+?(?<!`)(?P=ticks)(?!`)"
)
# Fonts misplace a combining hat, or lose it, so a letter that has one is typeset.
_HATTED = r"(?P<hatted>[^\W\d])\N{COMBINING CIRCUMFLEX ACCENT}"
# The stars in a*b*c are no emphasis, and the tildes in y~x and z~w strike nothing through.
_OPERATOR = r"(?P<operator>(?<=[A-Za-z\d])\*(?=[A-Za-z\d])|(?<!~)~(?!~))"
# Escaped signs and code are matched only to be left alone.
_PIECE = re.compile(rf"\\[\\`$~*]|{_CODE}|{DOLLAR_MATH}|{_HATTED}|{_OPERATOR}", re.MULTILINE)
_RELATION = re.compile(r"(?<=\S) ([=≈≠<>≤≥∝+−×±/]) (?=\S)")
_PUNCTUATION = frozenset(",.;:?)")
_SLOT = "\ue000"
LATEX = QTextFormat.Property.UserProperty
"""The property of a formula's picture that holds its source."""
FormulaSource = tuple[str, bool]
"""LaTeX, and whether it stands inside a line."""


def _is_formula(piece: re.Match[str]) -> bool:
    return bool(piece["display"] or piece["inline"] or piece["hatted"])


def _formulas(markdown: str) -> Iterator[re.Match[str]]:
    return filter(_is_formula, _PIECE.finditer(markdown))


def _source(formula: re.Match[str]) -> FormulaSource:
    if letter := formula["hatted"]:
        return rf"\hat{{{letter}}}", True
    return (formula["display"] or formula["inline"]).strip(), formula["display"] is None


def formulas_in(markdown: str) -> Iterator[FormulaSource]:
    return map(_source, _formulas(markdown))


def _for_qt(piece: re.Match[str]) -> str:
    return _SLOT if _is_formula(piece) or piece["operator"] else piece[0]


def with_placeholders(markdown: str) -> tuple[str, str, list[FormulaSource | str]]:
    """Markdown that Qt can read; the placeholder; and the formula or sign that each one is for."""
    markdown = markdown.replace(_SLOT, "")
    held = [m for m in _PIECE.finditer(markdown) if _is_formula(m) or m["operator"]]
    return _PIECE.sub(_for_qt, markdown), _SLOT, [m["operator"] or _source(m) for m in held]


def literal(text: str) -> str:
    """Markdown that shows the text as it is."""
    return re.sub(r"([^\w\s]|_)", lambda m: "\\" + m[1] if m[1].isascii() else m[1], text)


def plain_but_formulas(text: str) -> str:
    pieces, done = list[str](), 0
    for match in _formulas(text):
        pieces += literal(text[done : match.start()]), match[0]
        done = match.end()
    return "".join(pieces) + literal(text[done:])


@overrides_qt
class SealedDocument(QTextDocument):
    """Shows only the pictures that were added to it."""

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return blank


def add_picture(
    cursor: QTextCursor, image: QImage, latex: str = "", speech: str = "", font: QFont | None = None
) -> None:
    name, shape = f"picture:{image.cacheKey()}", QTextImageFormat()
    cursor.document().addResource(QTextDocument.ResourceType.ImageResource.value, QUrl(name), image)
    shape.setName(name)
    shape.setWidth(image.deviceIndependentSize().width())
    shape.setHeight(image.deviceIndependentSize().height())
    align = QTextCharFormat.VerticalAlignment
    shape.setVerticalAlignment(align.AlignBaseline if font else align.AlignMiddle)
    shape.setFont(font or cursor.charFormat().font())
    shape.setProperty(LATEX, latex)
    shape.setProperty(QTextFormat.Property.ImageAltText, speech)
    cursor.insertImage(shape)


def _keep_formulas_whole(block: QTextBlock) -> None:
    """A formula in plain text, such as n − 1, gets spaces at which no line may break."""
    if block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage):
        return
    text, cursor = block.text(), QTextCursor(block)
    for match in _RELATION.finditer(text):
        start = block.position() + len(text[: match.start()].encode("utf-16-le", "replace")) // 2
        for place in (start, start + 2):
            cursor.setPosition(place)
            cursor.setPosition(place + 1, QTextCursor.MoveMode.KeepAnchor)
            if not cursor.charFormat().fontFixedPitch():  # Code is there to be copied.
                cursor.insertText("\N{NO-BREAK SPACE}")


def set_prose(
    document: QTextDocument,
    markdown: str,
    ready: Mapping[FormulaSource, TypesetFormula],
    theme: Theme,
    width: float,
    ratio: float,
) -> None:
    """Formulas that are not `ready` are left blank."""
    # Qt looks on disk for a picture's sharper twin before it asks the document for it.
    markdown = markdown.replace(_SLOT, "").replace("![", "! [")
    feature = QTextDocument.MarkdownFeature
    document.setMarkdown(
        _PIECE.sub(_for_qt, markdown),
        feature.MarkdownDialectGitHub | feature.MarkdownNoHTML,
    )
    document.setIndentWidth(theme.px(16))
    block = document.begin()
    while block.isValid():
        shape = QTextBlockFormat()
        shape.setTopMargin(theme.px(10 if block.blockFormat().headingLevel() else 0))
        shape.setBottomMargin(theme.px(5 if block.textList() else 8))
        if block.text().strip() == _SLOT:
            shape.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        QTextCursor(block).mergeBlockFormat(shape)
        _keep_formulas_whole(block)
        block = block.next()
    cursor = QTextCursor(document)
    for piece in _PIECE.finditer(markdown):
        if _for_qt(piece) != _SLOT:
            continue
        if (cursor := document.find(_SLOT, cursor)).isNull():
            break
        # Only Qt can tell an indented block of code from the rest of a list's item.
        if piece["operator"] or cursor.blockFormat().hasProperty(
            QTextFormat.Property.BlockCodeLanguage
        ):
            cursor.insertText(piece[0])
            continue
        formula = ready.get(source := _source(piece))
        if formula and formula.svg:
            ink, font = theme.hex("ink"), None
            image = picture(formula, theme.px(15 if source[1] else 17), width, ink, ratio)
            if source[1]:
                after = document.characterAt(cursor.position())
                if sign := after * (after in _PUNCTUATION):
                    cursor.movePosition(cursor.MoveOperation.Right, cursor.MoveMode.KeepAnchor)
                image, font = on_baseline(formula, image, sign, document.defaultFont(), ink)
            add_picture(cursor, image, source[0], formula.speech, font)
        else:
            cursor.insertText(formula.speech if formula else " ")


def spoken_paragraphs(markdown: str) -> list[str]:
    """The text without its markup, and with each formula in words where it stands."""
    words = {each: TypesetFormula("", speech_of(each[0])) for each in formulas_in(markdown)}
    set_prose(document := SealedDocument(), markdown, words, Theme(), 0, 1)
    return [line.strip() for line in document.toPlainText().splitlines() if line.strip()]


@overrides_qt
class Prose(QTextBrowser):
    """With `grows`, it takes the height of its text instead of scrolling."""

    followed = Signal(str)

    def __init__(self, theme: Theme, parent: QWidget | None, *, grows: bool = False) -> None:
        super().__init__(parent)
        self._theme, self._grows = theme, grows
        self._markdown = ""
        self._ready: dict[FormulaSource, TypesetFormula] = {}
        self._runner = Runner(self)
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._typeset_next)
        speak_as(self, self._speech)
        self.setDocument(SealedDocument(self))
        self.document().setDefaultFont(theme.font())
        self.document().setDocumentMargin(0 if grows else 10)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setOpenLinks(False)
        self.anchorClicked.connect(lambda url: self.followed.emit(url.toString()))
        self._paragraph = -1
        if grows:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.document().documentLayout().documentSizeChanged.connect(lambda: self._fit_height())

    def _speech(self) -> str:
        lines = [self.accessibleName(), *spoken_paragraphs(self._markdown)]
        # The full stop makes a voice pause after a heading or a formula.
        return " ".join(line + "." * line[-1].isalnum() for line in lines if line)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right read one paragraph at a time to a screen reader."""
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and not event.modifiers() and (paragraphs := spoken_paragraphs(self._markdown)):
            self._paragraph = min(max(0, self._paragraph + step), len(paragraphs) - 1)
            announce(self, paragraphs[self._paragraph])
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        has_moved = super().focusNextPrevChild(forwards)
        if self.hasFocus() and (link := self.textCursor().selectedText()):
            announce(self, f"Link: {link}")
        return has_moved

    def _fit_height(self) -> None:
        self.setFixedHeight(int(self.document().size().height()) + 2)

    @property
    def is_complete(self) -> bool:
        return self._missing() is None

    def _missing(self) -> FormulaSource | None:
        return next((each for each in formulas_in(self._markdown) if each not in self._ready), None)

    def show_markdown(self, markdown: str, *, keep_place: bool = False) -> None:
        if markdown != self._markdown:
            self._markdown, self._paragraph = markdown, -1
            self._lay_out(scroll=self.verticalScrollBar().value() if keep_place else 0)
            self._pause.start(60)
            say_again(self)

    def give_way(self) -> None:
        """Typesetting holds the interpreter, so it waits while the user is changing things."""
        if self._pause.isActive() or self._runner.is_busy:
            self._pause.start(400)

    def _typeset_next(self) -> None:
        if (source := self._missing()) and not self._runner.is_busy:

            def done(formula: TypesetFormula) -> None:
                self._ready[source] = formula
                if self.is_complete:
                    self._lay_out(self.verticalScrollBar().value())
                elif not self._pause.isActive():
                    self._typeset_next()

            self._runner.submit(lambda: typeset(*source), done)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._ready and abs(event.size().width() - event.oldSize().width()) > 20:
            self._lay_out(self.verticalScrollBar().value())

    def _lay_out(self, scroll: int) -> None:
        width = max(100, self.width() - (6 if self._grows else 40))
        document = self.document()
        set_prose(
            document, self._markdown, self._ready, self._theme, width, self.devicePixelRatioF()
        )
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(scroll)
