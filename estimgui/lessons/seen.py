"""What one student has in sight while a step's question is open."""

from dataclasses import dataclass, replace

from estimgui.lessons import staging
from estimgui.lessons.rules import LessonRules, free_settings
from estimgui.scene.hiding import without_answer
from estimgui.scene.output import Request, ViewOutput, compute_output
from estimgui.scene.scene import Scene
from estimgui.session import schema as s
from estimgui.session.state import Session


@dataclass(frozen=True)
class Seen:
    rules: LessonRules
    step: s.Step
    student: str
    start: Session
    output: ViewOutput
    whole: Scene
    """The parts that the step shows, with nothing hidden or locked."""
    scene: Scene
    wording: str
    """The step's text and prompt, filled."""


def output_of(session: Session) -> ViewOutput:
    return compute_output(Request(session.view, session.settings, session.table))


def seen_by(rules: LessonRules, step: s.Step, student: str) -> Seen | None:
    """None where the view cannot draw."""
    start, filled = rules.start(step, student), rules.filled(step, student)
    if not (output := output_of(start)).scene:
        return None
    scene = whole = staging.only_shown(output.scene, step)
    if step.hide_answer:
        scene = staging.covered(without_answer(scene), step)
    if step.hide_answer or not isinstance(step.question, s.Challenge | None):
        scene = replace(scene, findings=())
    if not isinstance(step.question, s.TextQuestion | None):
        scene = staging.confined(scene, start.settings, free_settings(step, start.settings))
    if isinstance(step.question, s.Challenge):
        scene = staging.only_playing(scene, start.settings)
    wording = f"{filled.text}\n{filled.question.prompt if filled.question else ''}"
    return Seen(rules, step, student, start, output, whole, scene, wording)
