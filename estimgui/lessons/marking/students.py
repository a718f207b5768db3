"""Whose each file is, which of a student's files counts, and what the teacher should check."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from estimgui.lessons.marking.decisions import Decisions
from estimgui.lessons.marking.judging import JudgedFile
from estimgui.lessons.marking.roster import Member, Roster
from estimgui.lessons.marking.senders import Sender
from estimgui.lessons.rules import student_key

_FEW = 5
Owner = TypeVar("Owner")


@dataclass
class Student:
    """Also a file that is nobody's. `files` is empty for a student who handed in nothing."""

    key: str
    member: Member | None = None
    files: list[JudgedFile] = field(default_factory=list)
    """The first one counts."""
    flags: list[str] = field(default_factory=list)
    """What the teacher should check."""
    notes: list[str] = field(default_factory=list)

    @property
    def counted(self) -> JudgedFile | None:
        return self.files[0] if self.files else None

    @property
    def sender(self) -> Sender | None:
        return next((file.sender for file in self.files if file.sender), None)

    @property
    def is_known(self) -> bool:
        return bool(self.member or self.sender or self.files[0].is_for_lesson)

    @property
    def name(self) -> str:
        if named := self.member or self.sender:
            return named.name
        return self.files[0].typed_id if self.is_known else self.files[0].name

    @property
    def is_late(self) -> bool:
        return any(each.is_late for each in (self.member, self.sender) if each)

    @property
    def own_ids(self) -> set[str]:
        """By the system's word, and not the student's."""
        ids = [*(self.member.ids if self.member else ()), self.sender.name if self.sender else ""]
        return {student_key(each) for each in ids if each}


def gather(
    files: Sequence[JudgedFile], roster: Roster | None, decisions: Decisions
) -> tuple[list[Student], list[str]]:
    """The students, then the files that are nobody's; and notices about the whole class."""
    students = _grouped(files, roster, decisions)
    owners = _by_id((each, student) for student in students for each in student.own_ids)
    folder_names = {_letters(each.name) for each in students if each.is_known}
    folder_names |= {_letters(each) for each in owners}
    for student in students:
        misplaced = _misplaced(student, owners, folder_names)
        _choose_file(student, misplaced, decisions)
        if student.counted and student.counted.name in misplaced and not student.sender:
            student.flags.append("The file that counts lies in another student's folder.")
        if roster and student.is_known and not student.member:
            student.flags.append("This student is not in the roster, and gets no grade there.")
    notices = _check_typed_ids([each for each in students if each.sender], owners)
    if roster and not any(each.member and each.files for each in students):
        notices.append("No hand-in matches the roster. Check that it is this assignment's.")
    students.sort(key=lambda each: (not each.is_known, student_key(each.name)))
    return students, notices


def _by_id(pairs: Iterable[tuple[str, Owner]]) -> dict[str, Owner]:
    """An id that two students share names neither."""
    found = list(pairs)
    times = Counter(key for key, _ in found)
    return {key: owner for key, owner in found if times[key] == 1}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _is_same_person(sender: Sender, member: Member) -> bool:
    """Moodle numbers a group's folder as it does a student's. Word order and accents may vary."""
    one, other = Counter(_letters(sender.name)), Counter(_letters(member.name))
    return one <= other or other <= one


def _grouped(
    files: Sequence[JudgedFile], roster: Roster | None, decisions: Decisions
) -> list[Student]:
    members = {member.key: member for member in roster.members} if roster else {}
    by_id = _by_id(
        (key, member) for member in members.values() for key in set(map(student_key, member.ids))
    )
    students = {key: Student(key, member) for key, member in members.items()}
    for file in files:
        if file.sender:
            key, member = f"sent by {file.author}", members.get(file.sender.key)
            member = member if member and _is_same_person(file.sender, member) else None
        elif file.is_for_lesson:
            key, member = f"id {file.author}", by_id.get(file.author)
        else:
            key, member = f"file {file.name}", None
        member = members.get(decisions.owners.get(file.version, ""), member)
        key = member.key if member else key
        students.setdefault(key, Student(key)).files.append(file)
    return list(students.values())


def _names_in_folders(file: JudgedFile) -> set[str]:
    """Each run of words in each folder's name: `Ada Byron (s17)` gives `adabyron` and `s17`."""
    found = set()
    for folder in file.name.split("/")[:-1]:
        words = re.split(r"[\s_()\[\],-]+", folder)[:12]
        for end in range(len(words) + 1):
            found |= {_letters("".join(words[start:end])) for start in range(end)}
    return found - {""}


def _misplaced(student: Student, owners: dict[str, Student], everyone: set[str]) -> set[str]:
    """The names of the files that seem to be another student's."""
    if student.sender:
        return {
            file.name
            for file in student.files
            if owners.get(student_key(file.typed_id), student) is not student
        }
    own = {_letters(each) for each in (student.name, *student.own_ids)}
    folders = {file.name: _names_in_folders(file) for file in student.files if file.is_for_lesson}
    has_own_folder = any(names & own for names in folders.values())
    return {
        name
        for name, names in folders.items()
        if names and not names & own and (has_own_folder or names & everyone)
    }


def _choose_file(student: Student, misplaced: set[str], decisions: Decisions) -> None:
    """The score plays no part, so that handing in many files gains nothing."""
    student.files.sort(
        key=lambda file: (
            file.version in decisions.chosen,
            file.is_for_lesson,
            file.name not in misplaced,
            not file.problem,
            len(file.given),
            file.saved,
        ),
        reverse=True,
    )
    if not (counted := student.counted):
        return
    rivals = [
        file
        for file in student.files[1:]
        if file.is_for_lesson or file.name.lower().endswith((".estim", "/"))
    ]
    if not (names := ", ".join(file.name for file in rivals)):
        return
    if {file.version for file in rivals} <= set(decisions.chosen.get(counted.version, ())):
        student.notes.append(f"You chose this file instead of {names}.")
    elif all(file.answers == counted.answers and not file.problem for file in rivals):
        student.notes.append(f"The same answers are also in {names}.")
    else:
        student.flags.append(f"Conflict: this student also has {names}. Check which file counts.")


def _check_typed_ids(students: Sequence[Student], owners: dict[str, Student]) -> list[str]:
    typed_by = defaultdict[str, list[Student]](list)
    for student in students:
        for key in {student_key(file.typed_id) for file in student.files if file.is_for_lesson}:
            typed_by[key].append(student)
    unknown = []
    for key, typists in typed_by.items():
        owner = owners.get(key)
        for student in typists:
            if key in student.own_ids:
                continue
            typed = next(f.typed_id for f in student.files if student_key(f.typed_id) == key)
            if owner:
                student.flags.append(f"A hand-in was made with “{typed}”, the id of {owner.name}.")
                owner.flags.append(f"{student.name} handed in a file made with this student's id.")
            elif others := [each.name for each in typists if each is not student]:
                names = ", ".join(others[:_FEW])
                student.flags.append(f"The id “{typed}” was also typed by {names}.")
            else:
                unknown.append((student, typed))
    # Where the class was told to type an id that the system does not hold, all would be flagged.
    has_roster = any(student.member for student in students)
    if len(unknown) > max(_FEW * has_roster, len(students) / 2):
        return ["Most typed ids cannot be checked. To check them, add a roster that lists them."]
    for student, typed in unknown:
        student.flags.append(f"The typed id “{typed}” is not this student's id or name.")
    return []
