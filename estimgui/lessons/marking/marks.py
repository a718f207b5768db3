"""A class's marks: the judged files, with the roster and the teacher's decisions applied."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from estimgui.lessons.marking import decisions as saved
from estimgui.lessons.marking.decisions import WHOLE, Decision, Decisions, fingerprint
from estimgui.lessons.marking.judging import JudgedFile, judge_files
from estimgui.lessons.marking.roster import Roster
from estimgui.lessons.marking.students import Student, gather
from estimgui.lessons.rules import LessonRules
from estimgui.session import schema as s
from estimgui.text.messages import InputError
from estimgui.text.numbers import count


@dataclass(frozen=True)
class Question:
    number: int
    step: s.Step
    points: float

    @property
    def name(self) -> str:
        return f"{self.number}. {self.step.title}"

    @property
    def is_free_text(self) -> bool:
        return isinstance(self.step.question, s.TextQuestion)


def points_text(points: float | None) -> str:
    return "" if points is None else f"{round(points, 4):.10g}"


class Marks:
    def __init__(
        self, lesson: s.Lesson, source: Path, files: Sequence[JudgedFile], decisions_path: Path
    ) -> None:
        self.lesson, self.source, self.files = lesson, source, files
        self.decisions_path, self._decisions = decisions_path, saved.load(decisions_path)
        self.questions = [
            Question(number, step, step.question.points)
            for number, step in enumerate(lesson.steps, 1)
            if step.question
        ]
        self.out_of = round(sum(question.points for question in self.questions), 6)
        self.use_roster(None)

    def use_roster(self, roster: Roster | None) -> None:
        self.roster = roster
        self.students, self.notices = gather(self.files, roster, self._decisions)

    def remember_roster(self, path: Path) -> None:
        """With the column of the roster in use."""
        roster = self.roster
        title = roster.columns[roster.column] if roster and roster.column is not None else ""

        def edit(decisions: Decisions) -> None:
            decisions.roster, decisions.assignment = str(path.absolute()), title

        self._change(edit)

    def remembered_roster(self) -> tuple[Path, str] | None:
        """Its path, and the title of the column that takes the marks."""
        decisions = self._decisions
        return (Path(decisions.roster), decisions.assignment) if decisions.roster else None

    def _history(self, student: Student, step: str) -> tuple[dict[str, Decision], str]:
        """What was decided about each answer of this student to a step, and the present answer."""
        if not (file := student.counted):
            return {}, ""
        answer = [file.typed_id, file.given if step == WHOLE else file.given.get(step)]
        return self._decisions.marks.get(_author(file), {}).get(step, {}), fingerprint(answer)

    def decision(self, student: Student, question: Question | None) -> Decision:
        """With no question, it is about the whole hand-in. Its points are on today's scale."""
        history, answer = self._history(student, question.step.id if question else WHOLE)
        found, out_of = history.get(answer, Decision()), self.maximum(question)
        if found.points is None or not (found.out_of and out_of):
            return Decision(None, out_of, found.comment)
        return Decision(round(found.points * out_of / found.out_of, 6), out_of, found.comment)

    def maximum(self, question: Question | None) -> float:
        return question.points if question else self.out_of

    def points(self, student: Student, question: Question) -> float | None:
        """None without a hand-in, and for free text that waits for its mark."""
        if not student.counted or student.counted.problem:
            return None
        if (given := self.decision(student, question).points) is not None:
            return given
        found = student.counted.answers[question.step.id].judgement
        is_unread = found.is_right is None and not found.lines
        return None if is_unread and question.points else question.points * found.share

    def unmarked(self, student: Student) -> list[Question]:
        if not student.counted or student.counted.problem:
            return []
        return [each for each in self.questions if self.points(student, each) is None]

    def score(self, student: Student) -> float | None:
        """None until every answer has its mark, so that a part never passes for the total."""
        if (given := self.decision(student, None).points) is not None:
            return given
        if not student.counted or student.counted.problem or self.unmarked(student):
            return None
        return round(sum(self.points(student, each) or 0 for each in self.questions), 6)

    def _doubts(self, student: Student, is_decided: bool) -> list[str]:
        """Answers that could not be read, or not in one way. The teacher's mark decides them."""
        answers = student.counted.answers if student.counted else {}
        return [
            f"Step {each.number}: {note}"
            for each in self.questions
            if each.step.id in answers and (note := answers[each.step.id].judgement.note)
            if is_decided == any(self.decision(student, q).points is not None for q in (each, None))
        ]

    def flags(self, student: Student) -> list[str]:
        """What the teacher should check."""
        if not (file := student.counted):
            return ["No hand-in.", *student.flags]
        found = [file.problem, *student.flags, "Handed in late." * student.is_late]
        found += self._doubts(student, is_decided=False)
        for question in [*self.questions, None]:
            history, answer = self._history(student, question.step.id if question else WHOLE)
            was_decided = any(each.points is not None or each.comment for each in history.values())
            if was_decided and answer not in history:
                found.append(
                    f"Step {question.number}: your mark or comment was for another answer."
                    if question
                    else "Your score or comment for the whole hand-in was for other answers."
                )
        return [each for each in found if each]

    def note(self, student: Student) -> str:
        notes = [*self.flags(student), *student.notes]
        notes += [student.counted.note] if student.counted else []
        notes += self._doubts(student, is_decided=True)
        if self.decision(student, None).points is not None:
            notes.append("The teacher set the score.")
        else:
            notes += [f"Step {each.number} has no mark yet." for each in self.unmarked(student)]
        notes += [
            f"Step {each.number}: the teacher set the mark."
            for each in self.questions
            if not each.is_free_text and self.decision(student, each).points is not None
        ]
        return " ".join(filter(None, notes))

    def comments(self, student: Student) -> str:
        lines = [self.decision(student, None).comment]
        for question in self.questions:
            if comment := self.decision(student, question).comment:
                lines.append(f"Step {question.number}: {comment}")
        return "\n".join(filter(None, lines))

    def used_comments(self, question: Question) -> list[Decision]:
        """Each with the points that it was first given with."""
        found: dict[str, Decision] = {}
        for student in self.students:
            if (decision := self.decision(student, question)).comment:
                found.setdefault(decision.comment, decision)
        return list(found.values())

    def mistakes(self, question: Question) -> Counter[str]:
        """By what went wrong, the answers that did not get full points."""
        return Counter(
            mistake
            for student in self.students
            if student.counted
            and (answer := student.counted.answers.get(question.step.id))
            and (mistake := answer.judgement.mistake)
            and not self.is_right(student, question)
        )

    def is_right(self, student: Student, question: Question) -> bool:
        if question.points:
            return self.points(student, question) == question.points
        answer = student.counted.answers.get(question.step.id) if student.counted else None
        return bool(answer and answer.judgement.is_right)

    def missing(self) -> list[Student]:
        return [student for student in self.students if not student.files]

    def marked(self) -> list[Student]:
        return [each for each in self.students if each.counted and not each.counted.problem]

    def tally(self) -> str:
        marked = len(self.marked())
        aside = count(len(self.files) - marked, "file")
        sentences = [f"Marked {count(marked, 'hand-in')}; {aside} set aside."]
        if missing := len(self.missing()):
            sentences.append(f"{count(missing, 'student')} handed in nothing.")
        if waiting := sum(self.score(student) is None for student in self.marked()):
            sentences.append(f"No score yet for {count(waiting, 'student')}: mark the free text.")
        return " ".join(sentences + self.notices)

    def _change(self, edit: Callable[[Decisions], object]) -> None:
        self._decisions = saved.change(self.decisions_path, edit)

    def checked(self, points: float | None, question: Question | None) -> float | None:
        if points is not None and not 0 <= points <= self.maximum(question):
            raise InputError(f"Type a mark from 0 to {points_text(self.maximum(question))}.")
        return points

    def decide(
        self, student: Student, question: Question | None, points: float | None, comment: str
    ) -> None:
        """No points leave the mark to the lesson's key."""
        step, out_of = question.step.id if question else WHOLE, self.maximum(question)
        if not (file := student.counted):
            raise InputError("This student handed in nothing; give a grade in your gradebook.")
        answer = self._history(student, step)[1]

        def edit(decisions: Decisions) -> None:
            history = decisions.marks.setdefault(_author(file), {}).setdefault(step, {})
            history[answer] = Decision(self.checked(points, question), out_of, comment)

        self._change(edit)

    def choose(self, student: Student, file: JudgedFile) -> None:
        def edit(decisions: Decisions) -> None:
            versions = [each.version for each in student.files]
            decisions.chosen = {k: v for k, v in decisions.chosen.items() if k not in versions}
            decisions.chosen[file.version] = versions

        self._change(edit)
        self.use_roster(self.roster)

    def give(self, file: JudgedFile, member_key: str) -> None:
        """Say whose a file is. It is still judged with the id that was typed in it."""
        self._change(lambda decisions: decisions.owners.update({file.version: member_key}))
        self.use_roster(self.roster)


def _author(file: JudgedFile) -> str:
    return file.author or f"file {file.name}"


def mark_hand_ins(
    rules: LessonRules, source: Path, lesson_path: Path | None = None, skip: Sequence[Path] = ()
) -> Marks:
    """`source` is a folder or a zip."""
    path = saved.decisions_path(rules.lesson, source, lesson_path)
    files = judge_files(rules, source, [path, *skip, *filter(None, [lesson_path])])
    return Marks(rules.lesson, source, files, path)
