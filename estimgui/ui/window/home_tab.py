"""Puts Home in its tab, and says what it lists."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from estimgui.ui.files.documents import Documents
from estimgui.ui.home.home import Home
from estimgui.ui.home.sections import Contents, Item, Section
from estimgui.ui.home.view_map import Charts
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import discard
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.preferences import Preferences

if TYPE_CHECKING:
    from estimgui.ui.lessons.actions import LessonActions

MOST_RECENT = 4


class HomeTab(QObject):
    def __init__(
        self,
        window: MainWindow,
        preferences: Preferences,
        documents: Documents,
        lessons: Callable[[], "LessonActions"],
        search: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, window.store, preferences
        self._documents, self._lessons, self._search = documents, lessons, search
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
        # Each further way to study, such as practice, is one more section here.
        return Contents(self._next_step(course), [course, self._recent_files()])

    def _course(self) -> Section:
        lessons = self._lessons()
        items = [
            Item(
                listed.lesson.title,
                partial(lessons.take, listed),
                f"Questions answered: {done} of {asked}.",
                done / max(1, asked),
            )
            for listed, done, asked in lessons.course_progress()
        ]
        note = f"Lessons finished: {sum(item.done == 1 for item in items)} of {len(items)}"
        return Section("The course", items, note, is_numbered=True)

    def _recent_files(self) -> Section:
        paths = map(Path, self._preferences.recent[:MOST_RECENT])
        items = [Item(path.name, partial(self._documents.open, path), str(path)) for path in paths]
        return Section("Recent files", items)

    def _next_step(self, course: Section) -> Item:
        """Where the user was in this run; or else a begun lesson, the last view, the course."""
        session = self._store.session
        if self._window.has_shown_view:
            return self._return_to(*session.place)
        unfinished = [item for item in course.items if item.done < 1]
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
