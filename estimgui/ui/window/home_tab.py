"""Puts Home in its tab, and says what it lists."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from estimgui.lessons.listing import CourseLesson
from estimgui.ui.files.documents import Documents
from estimgui.ui.home.home import Home
from estimgui.ui.home.sections import Contents, Item, Section
from estimgui.ui.home.view_map import Charts
from estimgui.ui.lessons.course import Tally
from estimgui.ui.prose.markdown import spoken_paragraphs
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import discard
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.preferences import Preferences

if TYPE_CHECKING:
    from estimgui.ui.lessons.actions import LessonActions

MOST_RECENT = 4
RESULT_COLOURS = ("truth", "rival3", "error", "accent")
"""Of answers that were right, right after a hint, wrong, and not judged."""
COURSE_NOTE = "Each lesson keeps your answers, and you can return to any of its steps."
PRACTICE_NOTE = (
    "Every exercise has new numbers. A kind of exercise that went wrong comes back sooner. "
    "It is mastered after three right answers without a hint, and with no wrong one between them."
)


class HomeTab(QObject):
    def __init__(
        self,
        window: MainWindow,
        preferences: Preferences,
        documents: Documents,
        lessons: Callable[[], "LessonActions"],
        course_progress: Callable[[], list[tuple[CourseLesson, Tally]]],
        search: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, window.store, preferences
        self._documents, self._lessons, self._search = documents, lessons, search
        self._course_progress = course_progress
        self._charts: Charts = {}
        self._theme: Theme | None = None
        self.page: Home | None = None
        window.home_changed.connect(self._show)
        window.store.display_changed.connect(self._show)
        window.closed.connect(self._remember_view)
        self._show()

    def _show(self) -> None:
        theme, holder = self._store.display.theme, self._window.home_holder
        if self._window.is_home and theme != self._theme and (layout := holder.layout()):
            if self.page:
                discard(self.page)
            self._theme = theme
            self.page = Home(self._store, self._charts, self._contents, self._search, holder)
            layout.addWidget(self.page)
            self.page.show()

    def _contents(self) -> Contents:
        course = self._course()
        finished = sum(item.done == 1 for item in course.items)
        listed = replace(course, note=f"Lessons finished: {finished} of {len(course.items)}")
        sections = [self._recent_files(), listed]
        return Contents(self._next_step(course), sections, course, self._practice)

    def _course(self) -> Section:
        progress, items = self._course_progress(), []
        names = {
            each.lesson.id: f"{n}. {each.lesson.title}" for n, (each, _) in enumerate(progress, 1)
        }
        for listed, tally in progress:
            lesson, asked = listed.lesson, max(1, tally.asked)
            about = spoken_paragraphs(lesson.goal)
            if earlier := [names[each] for each in lesson.builds_on if each in names]:
                about.append(f"Builds on: {'; '.join(earlier)}")
            judged = tally.right, tally.right_after_hint, tally.wrong
            counts = zip((*judged, tally.answered - sum(judged)), RESULT_COLOURS, strict=True)
            results = [(count / asked, colour) for count, colour in counts]
            take, done = partial(self._take, listed), tally.answered / asked
            items.append(
                Item(lesson.title, take, tally.sentences(), done, results, about, lesson.optional)
            )
        return Section("The course", items, COURSE_NOTE, is_numbered=True)

    def _take(self, listed: CourseLesson) -> None:
        self._lessons().take(listed)

    def _practice(self) -> Section:
        lessons = self._lessons()
        topics = lessons.practice.topics()

        def item(title: str, topic: str | None) -> Item:
            chosen = [each for each in topics if topic in (None, each.topic)]
            kinds, mastered = sum(t.kinds for t in chosen), sum(t.mastered for t in chosen)
            tried, share = (
                sum(t.tried for t in chosen),
                sum(t.share * t.kinds for t in chosen) / kinds,
            )
            detail = f"Kinds of exercise: {kinds}. Tried: {tried}. Mastered: {mastered}."
            return Item(title, partial(lessons.practise, topic), detail, share, [(share, "truth")])

        mix = [item("A mix of all topics", None)] if topics else []
        return Section("Practice", mix + [item(t.title, t.topic) for t in topics], PRACTICE_NOTE)

    def _recent_files(self) -> Section:
        paths = map(Path, self._preferences.recent[:MOST_RECENT])
        items = [Item(path.name, partial(self._documents.open, path), str(path)) for path in paths]
        return Section("Recent files", items)

    def _next_step(self, course: Section) -> Item:
        """Where the user was in this run; or else a begun lesson, the last view, the course."""
        session = self._store.session
        if self._window.has_shown_view:
            return self._return_to(*session.place)
        unfinished = [i for i in course.items if i.done < 1 and (i.done or not i.is_optional)]
        if unfinished and any(item.done for item in course.items):
            lesson = next((item for item in unfinished if item.done), unfinished[0])
            return Item("Continue", lesson.act, f"Lesson: {lesson.text}")
        panel, _, view = self._preferences.last_view.partition("/")
        if panel in session.registry.titles and view in session.registry.panel(panel).view_ids:
            return self._return_to(panel, view)
        if unfinished and self._preferences.offer_course:
            return Item("Start the course", unfinished[0].act, f"Lesson 1: {unfinished[0].text}")
        return self._return_to(*session.place, verb="Start")

    def _return_to(self, panel: str, view: str, verb: str = "Continue") -> Item:
        store = self._store
        registry = store.session.registry
        where = f"{registry.titles[panel]}: {registry.panel(panel).view(view).label}"
        return Item(verb, lambda: store.go(store.session.at(panel, view)), where)

    def _remember_view(self) -> None:
        if self._window.has_shown_view:
            self._preferences.change(last_view="/".join(self._store.session.place))
