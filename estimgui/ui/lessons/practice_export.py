"""Exercises as a worksheet with its key, and as Moodle XML. Call these on the UI thread."""

import base64
import html
import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QTextDocument

from estimgui.lessons import staging
from estimgui.lessons.number_answers import key_text, margin_of
from estimgui.lessons.practice.kinds import Exercise
from estimgui.lessons.seen import output_of, seen_by
from estimgui.scene.scene import Scene, pruned
from estimgui.text.numbers import show
from estimgui.ui.export.figure import Figure
from estimgui.ui.lessons.handout import FIGURE, RULED, Handout, pdf, typeset_all
from estimgui.ui.prose.markdown import literal, with_placeholders

_FIGURE_WIDTH = 1280


def _question_scene(exercise: Exercise) -> Scene | None:
    """The text has all that a calculation needs, so only a chart that the kind names is shown."""
    step = exercise.kind.step
    seen = seen_by(exercise.rules, step, exercise.variant) if step.shown else None
    if seen and (layout := pruned(seen.scene.layout, set(step.shown) - set(step.covered))):
        return staging.still(replace(seen.scene, layout=layout, headlines=()))
    return None


def _answer_scene(exercise: Exercise) -> Scene | None:
    step = exercise.kind.step
    scene = output_of(exercise.rules.revealed(step, exercise.variant)).scene
    return scene and staging.still(staging.only_shown(scene, step))


def _answer_text(exercise: Exercise) -> str:
    key = key_text(exercise.question, exercise.answer, fewest=5)
    answer = f"**Answer:** {key} (± {show(exercise.tolerance, 2)})"
    wrong = [f"- {show(value, 4)}: {literal(each.name)}" for each, value in exercise.mistakes]
    mistakes = ["**Common mistakes**", "\n".join(wrong)] if wrong else []
    return "\n\n".join([answer, exercise.step.solution, *mistakes])


def worksheet(exercises: Sequence[Exercise]) -> bytes:
    """The key starts on a new page, so that it can be kept back."""
    questions: list[tuple[str, Scene | None]] = [("## Practice\n\nName: " + "\\_" * 50, None)]
    key: list[tuple[str, Scene | None]] = [("## Key", None)]
    for number, exercise in enumerate(exercises, 1):
        heading, scene = f"### {number}. {literal(exercise.step.title)}", _question_scene(exercise)
        lines = [heading, exercise.prompt, *[FIGURE] * bool(scene), RULED, RULED]
        questions.append(("\n\n".join(lines), scene))
        key.append((f"{heading}\n\n{_answer_text(exercise)}", None))
    parts = questions + key
    formulas = typeset_all(markdown for markdown, _ in parts)
    return pdf(Handout("Practice", parts, formulas, new_page_at=len(questions)))


def _html(markdown: str) -> str:
    r"""With formulas between \( and \), or \[ and \], which Moodle's MathJax filter typesets."""
    text, placeholder, pieces = with_placeholders(markdown)
    document, features = QTextDocument(), QTextDocument.MarkdownFeature
    document.setMarkdown(text, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
    body = document.toHtml().partition("<body")[2].partition(">")[2].rpartition("</body>")[0]
    body = re.sub(r'<(p|li|ul|ol|h\d) style="[^"]*"', r"<\1", body)
    body = re.sub(r"<img [^>]*>", "", body)
    for piece in pieces:
        if not isinstance(piece, str):
            piece = rf"\({piece[0]}\)" if piece[1] else rf"\[{piece[0]}\]"
        body = body.replace(placeholder, html.escape(piece, quote=False), 1)
    return body.strip()


def _add_text(parent: Element, tag: str, markdown: str, scene: Scene | None = None) -> None:
    field = SubElement(parent, tag, format="html")
    text = SubElement(field, "text")
    text.text = _html(markdown) if markdown else ""
    if scene:
        buffer, smooth = QBuffer(), Qt.TransformationMode.SmoothTransformation
        Figure(scene).image().scaledToWidth(_FIGURE_WIDTH, smooth).save(buffer, "PNG")  # type: ignore[call-overload]
        file = SubElement(field, "file", name=f"{tag}.png", path="/", encoding="base64")
        file.text = base64.b64encode(buffer.data().data()).decode()
        described = html.escape(scene.sentence or "The figure for this question")
        text.text += (
            f'<p><img src="@@PLUGINFILE@@/{tag}.png" alt="{described}" class="img-fluid"></p>'
        )


def _add_answer(parent: Element, value: float, margin: float, mark: int, feedback: str) -> None:
    answer = SubElement(parent, "answer", fraction=str(mark))
    SubElement(answer, "text").text = f"{value:.12g}"
    SubElement(answer, "tolerance").text = f"{margin:.12g}"
    _add_text(answer, "feedback", feedback)


def moodle_xml(exercises: Sequence[Exercise]) -> bytes:
    """Each kind has its own category, from which a quiz can draw a random question."""
    quiz, category, number = Element("quiz"), "", 0
    for exercise in exercises:
        kind, step = exercise.kind, exercise.step
        names = ("estimgui", kind.topic.title, kind.step.title)
        if (path := "/".join(name.replace("/", "//") for name in names)) != category:
            holder = SubElement(SubElement(quiz, "question", type="category"), "category")
            SubElement(holder, "text").text = f"$course$/top/{path}"
            category, number = path, 0
        question = SubElement(quiz, "question", type="numerical")
        SubElement(SubElement(question, "name"), "text").text = f"{step.title} {number + 1}"
        number += 1
        _add_text(question, "questiontext", exercise.prompt, _question_scene(exercise))
        _add_text(question, "generalfeedback", step.solution, _answer_scene(exercise))
        SubElement(question, "defaultgrade").text = f"{exercise.question.points:g}"
        # Moodle takes the first answer that matches.
        _add_answer(question, exercise.answer, exercise.tolerance, 100, "")
        for mistake, value in exercise.mistakes:
            margin = margin_of(exercise.question, value)
            _add_answer(question, value, margin, 0, mistake.feedback or literal(mistake.name))
        for hint in step.hints:
            _add_text(question, "hint", hint)
    indent(quiz)
    return bytes(tostring(quiz, "utf-8", xml_declaration=True))
