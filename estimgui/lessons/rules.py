"""A lesson's rules: each student's scenes, the right answers, and what a lesson may lack."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from msgspec.structs import replace

from estimgui.formulas.vocabulary import typed
from estimgui.lessons.derivations import judge_derivation
from estimgui.lessons.goals import shortfall
from estimgui.lessons.judgement import Judgement
from estimgui.lessons.number_answers import judge_number, require_possible
from estimgui.lessons.scope import Names, Scope, Values, look_up, scene_names
from estimgui.lessons.slots import fill, filled_settings, filled_step
from estimgui.lessons.variants import subsampled, variant
from estimgui.model.evaluate import evaluate
from estimgui.model.panel import Registry
from estimgui.model.settings import SEEDS, Settings, resolve
from estimgui.model.sources import DataSettings, Named
from estimgui.session import scenes
from estimgui.session import schema as s
from estimgui.session.migrations.version1.columns import picked_columns as picked_in_version_1
from estimgui.session.migrations.version1.settings import all_changes
from estimgui.session.saved_tables import table_from, table_key
from estimgui.session.state import Session
from estimgui.stats.sampling.draws import stream_key
from estimgui.tables.table import Table
from estimgui.text.messages import InputError


def student_key(student: str) -> str:
    """Letter case and spaces do not make another student."""
    return "".join(unicodedata.normalize("NFKC", student).casefold().split())


def free_settings(step: s.Step, settings: Settings) -> set[str]:
    """The step's controls. Editing the data also makes them typed, and may rename columns."""
    free = set(step.controls)
    if "typed" in free:
        free |= {"source", *(k for k, each in settings.declared.items() if isinstance(each, Named))}
    return free


def chosen_option(question: s.ChoiceQuestion, answer: s.Answer) -> s.Option | None:
    """By its text, so options may be reordered; else by its place, so typos may be corrected."""
    by_place = dict(enumerate(question.options)).get(-1 if answer.option is None else answer.option)
    return next((option for option in question.options if option.text == answer.text), by_place)


def unreadable_fields(step: s.Step) -> list[str]:
    return [
        f"The field “{name}” holds “{text}”, which cannot be read as a number; type it again."
        for name, text in step.unreadable.items()
    ]


def _first_difference(fair: Settings, theirs: Settings, table: Table | None) -> str | None:
    """The label of a setting that applies and differs."""
    fair, theirs = scenes.filled_in(fair, table), scenes.filled_in(theirs, table)
    for key, setting in fair.applying.items():
        if fair.values()[key] != theirs.values()[key]:
            return resolve(setting.label, fair)
    return None


def _reached_in_version_1(step: s.Step, start: Session, given: Settings) -> Settings:
    """Where 1.0 took the step's scene when its controls were set as in `given`."""
    place, free = "/".join(start.place), free_settings(step, start.settings)
    before = start.settings.plain() | {
        k: step.scene.settings.get(k, "") for k in step.scene.columns
    }
    chosen = {key: value for key, value in given.plain().items() if key in free}
    reached = type(given)(before | all_changes(place, before, chosen), fit=True)
    if not isinstance(reached, DataSettings) or reached.source == "simulated":
        return reached
    table = reached.table(start.table)
    columns = picked_in_version_1(place, reached.plain(), table) if table else {}
    return scenes.with_picked_columns(reached, columns, start.table)


class LessonRules:
    def __init__(self, registry: Registry, lesson: s.Lesson) -> None:
        self.registry, self.lesson = registry, lesson
        self.tables = {key: table_from(saved) for key, saved in lesson.tables.items()}
        self._starts = {
            step.id: scenes.session_at(registry, step.scene, self.tables) for step in lesson.steps
        }
        self._known: dict[tuple[str, Settings, str], Names] = {}
        self._variants: dict[tuple[str, str], tuple[Values, Session]] = {}
        if len(self._starts) != len(lesson.steps):
            raise InputError("It is damaged: two steps have the same id.")
        for step in lesson.steps:
            self.revealed(step, "")
        self.gives_feedback = not (lesson.feedback_waits or lesson.for_students)
        self.unrepeatable_steps = [
            number
            for number, step in enumerate(lesson.steps, 1)
            if lesson.is_personal(step) and scenes.seed_gives_another_sample(registry, step.scene)
        ]
        """The numbers of the steps for which no personal sample can be made here."""

    def sample_problem(self, hand_in: s.HandIn | None = None) -> str:
        """Why a student's own samples cannot be made here, if they cannot."""
        for number, step in enumerate(self.lesson.steps, 1):
            if number in self.unrepeatable_steps:
                return (
                    f"Personal samples cannot be made for step {number}: on this computer, "
                    "its seed does not give the sample that is saved in the lesson."
                )
            seen = (
                hand_in.scenes.get(step.id) if hand_in and self.lesson.is_personal(step) else None
            )
            if seen and self._saw_another_sample(step.scene, seen):
                return (
                    f"The student's sample in step {number} cannot be made again: on this "
                    "computer, the seed does not give the sample that is saved in the hand-in."
                )
        return ""

    def _saw_another_sample(self, start: s.SavedScene, seen: s.SavedScene) -> bool:
        if (seen.panel, seen.view) != (start.panel, start.view):
            return False
        if start.settings.get("source") == "simulated" and seen.settings.get("source") == "typed":
            # A computer that could not make the sample showed the lecturer's, as typed data.
            return bool(start.sample) and seen.settings.get("typed") == start.sample
        return scenes.seed_gives_another_sample(self.registry, seen)

    def values(self, step: s.Step, student: str) -> Values:
        """The student's random values."""
        return self._variant(step, student)[0]

    def start(self, step: s.Step, student: str) -> Session:
        return self._variant(step, student)[1]

    def _variant(self, step: s.Step, student: str) -> tuple[Values, Session]:
        who = f"{self.lesson.id}/{student_key(student)}"
        if (step.id, who) not in self._variants:
            session = self._starts[step.id]
            saved_seed = session.settings.seed
            if self.lesson.is_personal(step) and student:
                seed = stream_key(saved_seed, who) % SEEDS
                session = session.with_settings(session.settings.changed({"seed": seed}))
            if step.subsample:
                owner = who if self.lesson.is_personal(step) else self.lesson.id
                session = subsampled(session, step.subsample, f"{owner}/{saved_seed}")
            stream = f"{who}/{step.same_values_as or step.id}"
            self._variants[step.id, who] = variant(step, session, stream, self.quantities)
        return self._variants[step.id, who]

    def scope(self, step: s.Step, student: str, session: Session | None = None) -> Scope:
        """What formulas can name in `session`, or else in the scene that the step opens with."""
        values, start = self._variant(step, student)
        seen = session or start
        return Scope(values, partial(scene_names, seen, partial(self.quantities, step, seen)))

    def answered_scope(self, step: s.Step, student: str) -> Scope:
        """For keys, mistakes and solutions: the scene after its `reveal`, and `answer`."""
        scope = self.scope(step, student, self.revealed(step, student))
        if isinstance(step.question, s.Measured):
            with suppress(InputError):
                return scope.adding(answer=self.right_number(step, step.question, student))
        return scope

    def filled(self, step: s.Step, student: str, problems: list[str] | None = None) -> s.Step:
        """The step as this student reads it. A slot that cannot be filled stays as it was typed."""
        after = cache(partial(self.answered_scope, step, student))
        return filled_step(step, self.scope(step, student), after, problems)

    def revealed(self, step: s.Step, student: str) -> Session:
        session = self.start(step, student)
        if not (step.reveal or step.reveal_columns):
            return session
        settings = session.settings.changed(filled_settings(step.reveal, self.scope(step, student)))
        columns = {k: name for k, name in step.reveal_columns.items() if not step.reveal.get(k)}
        return session.with_settings(scenes.with_picked_columns(settings, columns, session.table))

    def solved(self, step: s.Step, challenge: s.Challenge, student: str) -> Session:
        """The scene with the challenge's stored solution, or else with its `reveal`."""
        if not challenge.solved_by:
            return self.revealed(step, student)
        session = self.start(step, student)
        changes = filled_settings(challenge.solved_by, self.scope(step, student))
        return session.with_settings(session.settings.changed(changes))

    def quantities(self, step: s.Step, session: Session) -> Names:
        settings = session.settings
        # Where the seed has no effect, a whole class shares one computation.
        plain = settings if settings.reseed_label() else settings.changed({"seed": 0})
        key = step.id, plain, table_key(session.table) if step.subsample and session.table else ""
        if key not in self._known:
            self._known[key] = evaluate(session.view, settings, session.table).quantities
        return self._known[key]

    def right_number(self, step: s.Step, question: s.Measured, student: str) -> float:
        if self.lesson.for_students:
            raise InputError("This copy of the lesson is for students, and has no answers.")
        return self._key_in(step, question, student, self.revealed(step, student))

    def _key_in(self, step: s.Step, question: s.Measured, student: str, seen: Session) -> float:
        if question.key:
            return self.scope(step, student, seen).number(question.key)
        value = look_up(self.quantities(step, seen), question.quantity)
        if value is None or isinstance(value, str):
            raise InputError(f"The quantity {question.quantity!r} is not a number in this scene.")
        return float(value)

    def mistakes(
        self, step: s.Step, question: s.Measured, student: str
    ) -> Iterator[tuple[s.Mistake, float]]:
        """Each mistake that has a value for this student, with its feedback filled."""
        for mistake in question.mistakes:
            scope = self.answered_scope(step, student)
            with suppress(InputError):
                value = scope.number(mistake.formula)
                yield replace(mistake, feedback=fill(mistake.feedback, scope)), value

    def attempt(self, step: s.Step, student: str, answer: s.Answer) -> Session:
        """The step's scene with the student's settings, which may differ only in its controls."""
        session = self.start(step, student)
        start, table = session.settings, session.table
        given = session.view.settings(answer.settings)
        theirs = scenes.with_picked_columns(given, answer.columns, table)
        free = free_settings(step, start)
        fair = start.changed({k: v for k, v in theirs.values().items() if k in free}, fit=True)
        if (label := _first_difference(fair, theirs, table)) is None:
            return session.with_settings(fair)
        # A control may reset other settings, and 1.0 had its own defaults and columns for them.
        with suppress(InputError):
            fair = _reached_in_version_1(step, session, given)
            if _first_difference(fair, theirs, table) is None:
                return session.with_settings(fair)
        raise InputError(
            f"“{label}” has to stay as it was in this challenge; restore the scene and try again."
        )

    def judge(self, step: s.Step, student: str, answer: s.Answer) -> Judgement:
        """Raises InputError for something that is no answer, such as words for a number.

        A copy for students only refuses such answers, and leaves the others unjudged.
        """
        has_keys = not self.lesson.for_students
        match step.question:
            case s.ChoiceQuestion():
                question = self.filled(step, student).question
                assert isinstance(question, s.ChoiceQuestion)
                if (option := chosen_option(question, answer)) is None:
                    raise InputError("Choose one of the answers.")
                if has_keys:
                    return Judgement(option.right, option.feedback)
            case s.NumberQuestion() | s.GuessQuestion() as question:
                require_possible(answer.text, question)
                if has_keys:
                    return self._judge_number(step, question, student, answer.text)
            case s.Derivation() as question:
                scope = self.scope(step, student)
                return judge_derivation(question, answer.lines, scope, has_keys)
            case s.Challenge(conditions=conditions):
                reached = self.attempt(step, student, answer)
                if has_keys:
                    missed = self.shortfalls(step, conditions, student, reached)
                    return Judgement(not missed, missed[0] if missed else "")
        return Judgement(None)

    def _judge_number(
        self, step: s.Step, question: s.Measured, student: str, text: str
    ) -> Judgement:
        is_right, note = judge_number(text, question, self.right_number(step, question, student))
        mistakes = () if is_right else self.mistakes(step, question, student)
        fitting = [each for each, value in mistakes if judge_number(text, question, value)[0]]
        # Where two mistakes give this number, nobody can tell which one the student made.
        if len({each.name for each in fitting}) == 1:
            return Judgement(False, fitting[0].feedback, note, fitting[0].name)
        return Judgement(is_right, note=note)

    def shortfalls(
        self, step: s.Step, conditions: Sequence[s.Condition], student: str, reached: Session
    ) -> list[str]:
        """A sentence for each goal that is not met."""
        start, now = self.scope(step, student), self.scope(step, student, reached)
        found = self.quantities(step, reached)
        is_only = len({each.quantity for each in conditions}) == 1
        return [
            text
            for each in conditions
            if (text := shortfall(each, found, start, now, reached, is_only))
        ]

    def answers_a_changed_scene(
        self, step: s.Step, student: str, answer: s.Answer, seen: Session
    ) -> bool:
        """Whether a number is right for what the student has made of the step's scene."""
        start, question = self.start(step, student), step.question
        is_changed = seen.place == start.place and seen.settings != start.settings
        if not (is_changed and isinstance(question, s.Measured)):
            return False
        try:
            scope = Scope(self.values(step, student), partial(scene_names, seen, None))
            value = scope.number(question.key or typed(question.quantity))
        except InputError:
            return False
        return judge_number(answer.text, question, value)[0]

    def faults(self) -> list[str]:
        """Why students cannot take the lesson yet."""
        found = [] if self.lesson.steps else ["The lesson has no steps."]
        for number, step in enumerate(self.lesson.steps, 1):
            found += [f"Step {number}: {fault}" for fault in self.step_faults(step)]
        return found

    def step_faults(self, step: s.Step) -> list[str]:
        start = self.start(step, "").settings
        found = [
            f"This view has no control {k!r}." for k in step.controls if k not in start.declared
        ]
        if step.question and not step.question.prompt.strip():
            found.append("The question has no text.")
        if step.unreadable:
            return found + unreadable_fields(step)
        try:
            found += self._question_faults(step, start)
        except InputError as error:
            found.append(str(error))
        return found

    def _question_faults(self, step: s.Step, start: Settings) -> Iterator[str]:
        has_keys = not self.lesson.for_students
        match step.question:
            case s.ChoiceQuestion(options=options):
                if len({o.text for o in options}) < max(2, len(options)):
                    yield "A choice needs two or more different answers."
                if has_keys and not any(option.right for option in options):
                    yield "No answer is ticked as right."
            case s.NumberQuestion() | s.GuessQuestion() as question if has_keys:
                if question.quantity or question.key:
                    self.right_number(step, question, "")
                else:
                    yield "The question has no right answer; choose a number or write a formula."
            case s.Derivation() as question:
                if not question.lines:
                    yield "A derivation needs at least one line."
                elif has_keys:
                    keys = tuple(line.key or "?" for line in question.lines)
                    self.judge(step, "", s.Answer(lines=keys))
            case s.Challenge(conditions=conditions):
                if not (conditions and step.controls):
                    yield "A challenge needs a goal, and a control to reach it with."
                elif self.judge(step, "", s.Answer(settings=start.plain())).is_right:
                    yield "The challenge is already solved when it opens."


def sound_rules(registry: Registry, lesson: s.Lesson) -> LessonRules:
    """Raises InputError with the lesson's first fault."""
    rules = LessonRules(registry, lesson)
    for fault in rules.faults():
        raise InputError(fault)
    return rules
