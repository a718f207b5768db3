"""One student's way through a lesson."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import zip_longest

from estimgui.lessons.number_answers import require_possible
from estimgui.lessons.rules import LessonRules
from estimgui.model.settings import Settings
from estimgui.session import scenes
from estimgui.session import schema as s
from estimgui.session.saved_tables import table_from
from estimgui.session.state import Session
from estimgui.text.messages import InputError


def is_prediction(step: s.Step) -> bool:
    """It is asked before the idea is taught, so a wrong answer is no failure."""
    return isinstance(step.question, s.ChoiceQuestion) and step.question.points == 0


class Attempt:
    def __init__(
        self, rules: LessonRules, student: str = "", earlier: s.HandIn | None = None
    ) -> None:
        self.rules, self.student = rules, earlier.student if earlier else student
        if not rules.lesson.steps:
            raise InputError("It is damaged: its lesson has no steps.")
        self.index = min(max(0, earlier.step), len(self.steps) - 1) if earlier else 0
        self.answers = dict(earlier.answers) if earlier else {}
        self.revealed = set(earlier.revealed if earlier else ())
        """The steps whose answer the student has been shown."""
        self.unchecked = dict(earlier.unchecked) if earlier else {}
        """What is in the answer box of each step that has no checked answer."""
        self.hints = dict(earlier.hints) if earlier else {}
        """By step, how many hints have been shown."""
        self.outcomes = dict(earlier.outcomes) if earlier else {}
        self.is_homework = False
        self.sessions: dict[str, Session] = {}
        """By step, the scene as the student left it."""
        self.sample_problem = rules.sample_problem(earlier)
        if earlier:
            tables = {key: table_from(saved) for key, saved in earlier.tables.items()}
            self.sessions = {
                step: scenes.session_at(rules.registry, scene, tables)
                for step, scene in earlier.scenes.items()
            }

    @property
    def steps(self) -> tuple[s.Step, ...]:
        return self.rules.lesson.steps

    @property
    def step(self) -> s.Step:
        return self.steps[self.index]

    def unanswered(self) -> list[int]:
        """The numbers of those steps."""
        steps, given = enumerate(self.steps, 1), {*self.unchecked, *self.answers}
        given.update(() if self.rules.gives_feedback else self.challenge_tries())
        return [number for number, step in steps if step.question and step.id not in given]

    def challenge_tries(self) -> dict[str, Settings]:
        """The controls of a challenge are its answer box. These have been moved."""
        return {
            step.id: left.settings
            for step in self.steps
            if isinstance(step.question, s.Challenge) and step.id not in self.revealed
            if (left := self.sessions.get(step.id))
            if left.settings != self.rules.start(step, self.student).settings
        }

    def first_unreadable(self) -> str:
        """Why an answer that was left in its box would get no mark, if one would."""
        for number, step in enumerate(self.steps, 1):
            typed = self.unchecked.get(step.id)
            try:
                if typed and isinstance(step.question, s.Measured):
                    require_possible(typed.text, step.question)
                elif typed and isinstance(step.question, s.Derivation):
                    self.rules.judge(step, self.student, typed)
            except InputError as error:
                return f"Correct your answer to step {number}, and save again. {error}"
        return ""

    def opening_scene(self) -> Session:
        is_told = self.step.id in self.revealed and not isinstance(self.step.question, s.Challenge)
        return (self.rules.revealed if is_told else self.rules.start)(self.step, self.student)

    def take_hint(self, step: s.Step) -> int:
        """The place of the next hint, which now counts as shown."""
        self.hints[step.id] = min(self.hints.get(step.id, 0) + 1, len(step.hints))
        return self.hints[step.id] - 1

    def outcome(self, step: s.Step) -> s.Outcome | None:
        """None for a step that has not been judged. Progress from 1.0 is judged now."""
        if is_prediction(step):
            return None
        answer = self.answers.get(step.id)
        if step.id not in self.outcomes and answer and self.rules.gives_feedback:
            with suppress(InputError):
                if (is_right := self.rules.judge(step, self.student, answer).is_right) is not None:
                    self.outcomes[step.id] = "right" if is_right else "wrong"
        return self.outcomes.get(step.id)

    def _record_outcome(self, step: s.Step, is_right: bool) -> None:
        """A second try counts after a hint, or in a challenge, but never after the solution."""
        earlier, had_hint = self.outcome(step), self.hints.get(step.id, 0) > 0
        may_improve = had_hint or isinstance(step.question, s.Challenge)
        if earlier is None or (earlier == "wrong" and may_improve):
            is_earned = is_right and step.id not in self.revealed
            good: s.Outcome = "right_after_hint" if had_hint else "right"
            self.outcomes[step.id] = good if is_earned else "wrong"

    def record(self, step: s.Step, answer: s.Answer, is_right: bool | None) -> None:
        """The first answer to a question stands, since feedback gives the right one away.

        A challenge may be tried until it is met, and free text may be rewritten. So may any
        answer while feedback waits. In a derivation, the first answer to each line stands.
        """
        if not self.rules.gives_feedback:
            is_right = None
        elif is_right is not None and not is_prediction(step):
            self._record_outcome(step, is_right)
        if self.rules.gives_feedback and answer.lines and step.id in self.answers:
            pairs = zip_longest(self.answers.pop(step.id).lines, answer.lines, fillvalue="")
            answer = s.Answer(lines=tuple(first or later for first, later in pairs))
        may_improve = isinstance(step.question, s.Challenge) and (
            is_right or step.id not in self.revealed
        )
        if isinstance(step.question, s.TextQuestion) and not answer.text.strip():
            self.answers.pop(step.id, None)
        elif step.id not in self.answers or may_improve or is_right is None:
            self.answers[step.id] = answer
        self.unchecked.pop(step.id, None)

    def enter(self, step: s.Step, answer: s.Answer) -> None:
        """What is now in the step's box. Free text needs no checking."""
        if not self.rules.gives_feedback and self.answers.get(step.id) != answer:
            self.answers.pop(step.id, None)  # The changed answer is the one that counts.
        recorded = self.answers.get(step.id)
        if isinstance(step.question, s.TextQuestion):
            self.record(step, answer, None)
        elif (answer.text and not recorded) or (any(answer.lines) and answer != recorded):
            self.unchecked[step.id] = answer
        else:
            self.unchecked.pop(step.id, None)

    def snapshot(self) -> Callable[[], s.HandIn]:
        """The function is safe on any thread."""
        lesson, student, index = self.rules.lesson, self.student, self.index
        answers, sessions = dict(self.answers), dict(self.sessions)
        revealed, unchecked = tuple(sorted(self.revealed)), dict(self.unchecked)
        hints, outcomes = dict(self.hints), dict(self.outcomes)

        def hand_in() -> s.HandIn:
            visited = {}
            tables: dict[str, s.SavedTable] = {}
            for step, session in sessions.items():
                visited[step], needed = scenes.scene_in_sight(session)
                tables |= needed
            return s.HandIn(
                format="estimgui",
                version=s.VERSION,
                lesson=lesson,
                student=student,
                saved=datetime.now(UTC).isoformat(timespec="milliseconds"),
                step=index,
                answers=answers,
                revealed=revealed,
                scenes=visited,
                tables=tables,
                unchecked=unchecked,
                hints=hints,
                outcomes=outcomes,
            )

        return hand_in
