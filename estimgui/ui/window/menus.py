"""The menus, and with them every shortcut."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from estimgui.lessons.listing import CourseLesson, listed_lessons
from estimgui.session import commands
from estimgui.ui.data.actions import DataActions
from estimgui.ui.files.documents import Documents
from estimgui.ui.lessons.course import Progress, Tally
from estimgui.ui.window import help as manual
from estimgui.ui.window.explainer import Explainer
from estimgui.ui.window.home_tab import HomeTab
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.preferences import Preferences
from estimgui.ui.window.presenting import Presenter

if TYPE_CHECKING:
    from estimgui.search.catalogue import Destination
    from estimgui.search.index import Index
    from estimgui.ui.export.actions import Exporter
    from estimgui.ui.export.code_pane import CodePane
    from estimgui.ui.lessons.actions import LessonActions
    from estimgui.ui.lessons.lesson_exports import LessonExports
    from estimgui.ui.lessons.marking_actions import MarkingActions

Test = Callable[[], bool]


class Shell(QObject):
    def __init__(self, window: MainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self.preferences = window, preferences
        self.documents = Documents(window, preferences)
        window.pane_menu_requested.connect(
            lambda *where: self.exporter.show_menu(*where) if self._passes_gate() else None
        )
        self.presenter = Presenter(window, preferences)
        self.data = DataActions(window, self.documents)
        window.sample_requested.connect(self.data.show_sample)
        self.documents.lesson_read.connect(lambda read, path: self.lessons.open(read, path))
        self.home = HomeTab(
            window,
            preferences,
            self.documents,
            lambda: self.lessons,
            self._course_progress,
            self.search,
        )
        self.explainer = Explainer(window)
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&Data", self._data),
            ("&View", self._view),
            ("&Learn", self._learn),
            ("&Teach", self._teach),
            ("&Help", self._help),
        ):
            fill(window.menuBar().addMenu(title))

    # These are loaded on first use, to keep them off the path to the first frame.
    @cached_property
    def exporter(self) -> "Exporter":
        from estimgui.ui.export.actions import Exporter

        return Exporter(self._window, self.preferences)

    @cached_property
    def code(self) -> "CodePane":
        from estimgui.ui.export.code_pane import CodePane

        pane = CodePane(self._window)
        pane.hide()
        return pane

    @cached_property
    def lessons(self) -> "LessonActions":
        from estimgui.ui.lessons.actions import LessonActions

        return LessonActions(self._window, self.documents, self.presenter)

    @cached_property
    def exports(self) -> "LessonExports":
        from estimgui.ui.lessons.lesson_exports import LessonExports

        return LessonExports(self._window, self.documents, self.lessons)

    @cached_property
    def marking(self) -> "MarkingActions":
        from estimgui.ui.lessons.marking_actions import MarkingActions

        return MarkingActions(self._window, self.documents, self.lessons)

    def _course_progress(self) -> list[tuple[CourseLesson, Tally]]:
        """Until a lesson is opened, all progress is on disk, so Home need not load the player."""
        if "lessons" in vars(self):
            return self.lessons.course_progress()
        return [(each, Progress().tally(each.lesson)) for each in listed_lessons()]

    @cached_property
    def _search_index(self) -> Callable[[], "Index"]:
        """It is built once, on the worker of the first search."""
        from estimgui.search.catalogue import catalogue
        from estimgui.search.index import Index

        registry = self._window.store.session.registry
        return cache(lambda: Index(catalogue(registry)))

    def search(self, offered: Sequence["Destination"] = ()) -> None:
        from estimgui.ui.window.search_dialog import SearchDialog

        SearchDialog(self._window, self._search_index, self._go_to, offered).open()

    def _list_terms(self) -> None:
        from estimgui.search.catalogue import term_destination

        found = self.explainer.in_focus_or_sight()
        self.search([replace(term_destination(each.term), title=each.title) for each in found])

    def _go_to(self, found: "Destination") -> None:
        store = self._window.store
        if found.kind != "lesson":
            there = store.session.at(found.panel, found.view)
            store.go(there.with_preset(found.id) if found.kind == "preset" else there)
        elif listed := [each for each in listed_lessons() if each.lesson.id == found.id]:
            self.lessons.take(listed[0])

    def _passes_gate(self) -> bool:
        store = self._window.store
        if store.gate:
            store.refused.emit(store.gate.refusal)
        return not store.gate

    def _add_for_view(
        self, menu: QMenu, *parts: Any, enabled: Test = lambda: True, **options: Any
    ) -> None:
        """A command that acts on the view in sight, so that Home has no use for it."""
        self._add(menu, *parts, enabled=lambda: not self._window.is_home and enabled(), **options)

    def _add(
        self,
        menu: QMenu,
        text: str,
        keys: str,
        act: Callable[[], object],
        *,
        ticked: Test | None = None,
        enabled: Test = lambda: True,
        lends_keys: bool = False,
        in_homework: bool = False,
    ) -> None:
        """Its state is worked out only when the menu opens, so a drag pays nothing for it.

        With `lends_keys`, its keys go to the focused control whenever it is not enabled.
        Without `in_homework`, it is switched off while a copy for students is open.
        """
        action = menu.addAction(text)
        action.setShortcuts([QKeySequence(each) for each in keys.split()])
        action.setCheckable(ticked is not None)
        action.triggered.connect(
            lambda: enabled() and (in_homework or self._passes_gate()) and act()
        )

        def update() -> None:
            action.setEnabled(enabled() and (in_homework or not self._window.store.gate))
            action.setChecked(bool(ticked and ticked()))

        menu.aboutToShow.connect(update)
        menu.aboutToHide.connect(lambda: action.setEnabled(not lends_keys or enabled()))
        if lends_keys:
            self._window.store.display_changed.connect(update)
            update()
        self._window.addAction(action)  # Shortcuts go on working while the menu bar is hidden.

    def _file(self, menu: QMenu) -> None:
        in_view = partial(self._add_for_view, menu)
        add, documents = partial(self._add, menu, in_homework=True), self.documents
        add("&New", "Ctrl+N", documents.new)
        add("&Open…", "Ctrl+O", documents.choose_and_open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("&Save", "Ctrl+S", documents.save)
        add("Save &as…", "Ctrl+Shift+S", partial(documents.save, ask=True))
        menu.addSeparator()
        in_view("Export &figure…", "Ctrl+E", lambda: self.exporter.save_figure())
        in_view("Export n&umbers…", "Ctrl+Shift+E", lambda: self.exporter.save_numbers())
        add(
            "&Light background in figures",
            "",
            lambda: self.preferences.change(light_figures=not self.preferences.light_figures),
            ticked=lambda: self.preferences.light_figures,
        )
        menu.addSeparator()
        add("&Quit", "Ctrl+Q", self._window.close)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in map(Path, self.preferences.recent):
            menu.addAction(path.name.replace("&", "&&"), partial(self.documents.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        in_view = partial(self._add_for_view, menu)
        add, store = partial(self._add, menu, in_homework=True), self._window.store
        add("&Undo", "Ctrl+Z", store.undo, enabled=lambda: store.history.can_undo)
        add("&Redo", "Ctrl+Shift+Z Ctrl+Y", store.redo, enabled=lambda: store.history.can_redo)
        menu.addSeparator()
        in_view(
            "&New sample",
            "Ctrl+R",
            store.reseed,
            enabled=lambda: bool(store.session.settings.reseed_label()),
            in_homework=True,
        )
        in_view("Reset this &view", "Ctrl+Shift+R", store.reset)
        in_view("&Stop", "Esc", lambda: self._window.page.cancel(), in_homework=True)
        menu.addSeparator()
        in_view(
            "Copy &figure", "Ctrl+Shift+C", lambda: self.exporter.copy_figure(), in_homework=True
        )
        in_view("Copy as &command", "", lambda: self.exporter.copy_recipe(commands.command))
        in_view("Copy as &Python", "", lambda: self.exporter.copy_recipe(commands.python))

    def _data(self, menu: QMenu) -> None:
        in_view = partial(self._add_for_view, menu)
        add, data = partial(self._add, menu), self.data
        add("&Open a table…", "", self.documents.choose_and_open)
        add("&Paste a table", "Ctrl+V", data.paste)
        add("&Type numbers…", "", data.type_numbers)
        menu.addSeparator()
        add("Show my &data", "Ctrl+D", data.toggle_pane, ticked=data.is_pane_open)
        in_view("Show this view's &sample", "", data.show_sample, in_homework=True)
        in_view("Show a plot's &values", "Ctrl+T", lambda: self.exporter.show_values())

    def _view(self, menu: QMenu) -> None:
        in_view = partial(self._add_for_view, menu)
        add = partial(self._add, menu, in_homework=True)
        show, store = self.presenter, self._window.store
        add("H&ome", "Alt+Home", self._window.go_home)
        menu.addSeparator()
        add(
            "&Projector", "F11", show.toggle_projector, ticked=lambda: store.display.theme.projector
        )
        add("&Dark", "Ctrl+Shift+D", show.toggle_dark, ticked=lambda: store.display.theme.dark)
        add("Animate sa&mpling", "", show.toggle_motion, ticked=lambda: store.display.motion)
        add("&Larger text", "Ctrl++ Ctrl+=", partial(show.resize_text, 1))
        add("&Smaller text", "Ctrl+-", partial(show.resize_text, -1))
        add("&Usual text size", "Ctrl+0", partial(show.resize_text, 0))
        menu.addSeparator()
        in_view("Pin as a &ghost", "F3", show.toggle_ghost, ticked=show.has_ghost)
        in_view(
            "&Hide the answer", "F6", show.toggle_answer, ticked=lambda: store.display.hide_answer
        )
        in_view(
            "Lock the &axes",
            "F7",
            show.toggle_lock,
            ticked=lambda: store.display.lock_axes,
            in_homework=True,
        )
        menu.addSeparator()
        in_view("D&etails", "F4", store.toggle_details, ticked=lambda: store.display.details)
        in_view(
            "Code in P&ython or R",
            "Ctrl+U",
            lambda: self.code.setVisible(self.code.isHidden()),
            ticked=lambda: "code" in vars(self) and self.code.isVisible(),
        )
        in_view("Show or fold the gu&ide", "F8", show.toggle_guide)
        in_view("Show or fold the &controls", "F9", show.toggle_controls, in_homework=True)
        in_view("&Next view", "Ctrl+PgDown", partial(show.step_view, 1))
        in_view("P&revious view", "Ctrl+PgUp", partial(show.step_view, -1))

    def _is_lesson_open(self) -> bool:
        return self.documents.lesson is not None

    def _is_lesson_playing(self) -> bool:
        return self._is_lesson_open() and self.lessons.is_playing()

    def _learn(self, menu: QMenu) -> None:
        when_open = partial(self._add, menu, enabled=self._is_lesson_open, in_homework=True)
        when_playing = partial(self._add, menu, enabled=self._is_lesson_playing, in_homework=True)
        course = menu.addMenu("The &course")
        course.aboutToShow.connect(lambda: self.lessons.list_course(course))
        practice = menu.addMenu("Pr&actice")
        practice.aboutToShow.connect(partial(self._list_practice, practice))
        menu.addSeparator()
        when_playing("&Next step", "PgDown", lambda: self.lessons.turn(1), lends_keys=True)
        when_playing("&Previous step", "PgUp", lambda: self.lessons.turn(-1), lends_keys=True)
        when_open("&Restore the step's scene", "F5", lambda: self.lessons.restore_scene())
        when_playing("Start this lesson a&gain", "", lambda: self.lessons.start_again())
        when_open("&Leave the lesson", "", lambda: self.lessons.leave())

    def _list_practice(self, menu: QMenu) -> None:
        menu.clear()
        topics, practise = self.lessons.practice.topics(), self.lessons.practise
        menu.addAction("A &mix of all topics", partial(practise, None)).setEnabled(bool(topics))
        menu.addSeparator()
        for each in topics:
            mastered = f"{each.mastered} of {each.kinds} mastered" if each.tried else ""
            menu.addAction(
                f"{each.title.replace('&', '&&')}\t{mastered}", partial(practise, each.topic)
            )

    def _list_lectures(self, menu: QMenu) -> None:
        menu.clear()
        menu.addAction("From a &file…", self.lessons.choose_and_present)
        menu.addSeparator()
        for number, each in enumerate(listed_lessons(), 1):
            title = f"{number}. {each.lesson.title}".replace("&", "&&")
            menu.addAction(title, partial(self.lessons.present, each.lesson))

    def _is_presenting(self) -> bool:
        return self._is_lesson_open() and self.lessons.lecture.attempt is not None

    def _present(self, menu: QMenu) -> None:
        lectures = menu.addMenu("&Present a lesson")
        lectures.aboutToShow.connect(partial(self._list_lectures, lectures))
        add = partial(self._add, menu, enabled=self._is_presenting)
        add(
            "Present &this lesson",
            "Shift+F5",
            lambda: self.lessons.present_open_lesson(),
            enabled=self._is_lesson_open,
        )
        add("What &if? Free every control", "F12", lambda: self.lessons.lecture.toggle_what_if())
        add(
            "Show or hide the speaker &notes",
            "Ctrl+Shift+N",
            lambda: self.lessons.lecture.toggle_notes(),
        )
        menu.addSeparator()

    def _teach(self, menu: QMenu) -> None:
        self._present(menu)
        add, in_view = partial(self._add, menu), partial(self._add_for_view, menu)
        when_open = partial(add, enabled=self._is_lesson_open)
        when_playing = partial(add, enabled=self._is_lesson_playing)
        add("&Write a lesson", "", lambda: self.lessons.write_new())
        when_playing("&Edit this lesson", "", lambda: self.lessons.edit())
        in_view("&Add this scene as a step", "Ctrl+L", lambda: self.lessons.add_step())
        menu.addSeparator()
        when_open("Export &for students…", "", lambda: self.exports.for_students())
        when_open("Export s&lides…", "", lambda: self.exports.slides())
        when_open("Export a &handout…", "", lambda: self.exports.handout(False))
        when_open("Export it with an&swers…", "", lambda: self.exports.handout(True))
        menu.addSeparator()
        add("Export a practice w&orksheet…", "", lambda: self.exports.practice(for_moodle=False))
        add("Export a Moodle &quiz…", "", lambda: self.exports.practice(for_moodle=True))
        menu.addSeparator()
        add("&Mark hand-ins…", "", lambda: self.marking.mark(is_zip=False), in_homework=True)
        add(
            "Mark a &zip from Moodle or Canvas…",
            "",
            lambda: self.marking.mark(is_zip=True),
            in_homework=True,
        )

    def _help(self, menu: QMenu) -> None:
        in_view = partial(self._add_for_view, menu)
        add, window = partial(self._add, menu, in_homework=True), self._window
        add("&Search…", "Ctrl+F", self.search)
        in_view("&Explain the terms here", "Ctrl+I", self._list_terms, in_homework=True)
        add("&Manual", "F1", partial(manual.show_manual, window))
        in_view(
            "&This tab",
            "Shift+F1",
            lambda: manual.show_manual(window, f"tabs/{window.store.session.panel}.md"),
            in_homework=True,
        )
        add("&Keyboard shortcuts", "Ctrl+/", partial(manual.show_shortcuts, window))
        add("&About and licences", "", partial(manual.show_about, window))
