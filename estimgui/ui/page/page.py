"""One tab. It asks for the output of the state in sight, and hands it to its parts."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QScrollArea, QWidget

from estimgui.scene.guide import guide_of
from estimgui.scene.hiding import without_answer
from estimgui.scene.output import Request, ViewOutput, compute_output, preview
from estimgui.scene.scene import without_details
from estimgui.text.messages import Notice
from estimgui.text.numbers import percent
from estimgui.ui.controls.column import ControlColumn
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.action_bar import ActionBar
from estimgui.ui.page.animator import Animator
from estimgui.ui.page.heading import Heading
from estimgui.ui.page.narrator import Narrator
from estimgui.ui.page.stage import Stage
from estimgui.ui.plot.canvas import Hold
from estimgui.ui.plot.motion import MotionPlayer
from estimgui.ui.prose.markdown import Prose
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store
from estimgui.ui.widgets import Pill, box, button, scrolling, tint

WAIT_SECONDS = 0.014
"""A result that is ready by then is painted in the same frame as the input."""
INLINE_ROWS = 5_000
"""With more, a step that misses a cache would hold up the window for too long."""
NARROWEST_STAGE = 600
GUIDE_WIDTHS = (276, 400)


@overrides_qt
class Page(QWidget):
    crashed = Signal(object)
    shown = Signal()
    folded = Signal(bool, bool)
    """Whether the controls, and the guide, are in sight."""

    def __init__(self, panel: str, store: Store, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        self._panel, self._store, self._runner = panel, store, runner
        theme = store.display.theme
        self.output: ViewOutput | None = None
        self._asked: Request | None = None
        self._is_final = False
        self._stopped: Notice | None = None
        self._fraction: float | None = None
        self._columns: dict[str, tuple[ControlColumn, QScrollArea]] = {}
        self.animator = Animator(store, self.is_settled, self)
        tint(self, theme, "page")

        self.heading = Heading(store.session.registry.panel(panel).views, store, self)
        self._side = QWidget(self)
        tint(self._side, theme, "side")
        self._side.setFixedWidth(theme.px(252))
        self._side_layout = box(self._side)
        self.stage = Stage(theme, store, self)
        self.stage.bar = self._bar = ActionBar(store, self.animator, self.stage)
        self.stage.toggle = self._details = Pill("Details (F4)", self.stage, theme.px(12))
        self._details.setFont(theme.font(13, bold=True))
        self._details.setAccessibleName("Details")
        self._details.setToolTip("Show or hide the other plots, tables and numbers.")
        self._details.clicked.connect(store.toggle_details)
        self.motion = MotionPlayer(theme, self.stage)
        self._guide_frame = QWidget(self)
        tint(self._guide_frame, theme, "side")
        self.guide = Prose(theme, self._guide_frame)
        self.guide.setAccessibleName("Guide")
        self.guide.followed.connect(self._follow)
        box(self._guide_frame, self.guide)
        body = box(None, self._side, self.stage, self._guide_frame, across=True, spacing=0)
        body.setStretch(1, 1)
        box(self, self.heading, body, spacing=0).setStretch(1, 1)

        self._busy = QWidget(self.stage)
        tint(self._busy, theme, "tint")
        self._progress = QProgressBar(self._busy)
        self._progress.setAccessibleName("Progress")
        self._cancel = button("Cancel", self._busy, self._cancel_or_resume)
        box(self._busy, self._progress, self._cancel, across=True, margin=5)
        self._busy.hide()
        self._slow = QTimer(self)
        self._slow.setSingleShot(True)
        self._slow.setInterval(250)
        self._slow.timeout.connect(self._show_busy)
        store.gesture_ended.connect(self.redraw)
        self.shown.connect(Narrator(self.stage, store).follow)

    def is_settled(self) -> bool:
        return self._is_final

    def _follow(self, link: str) -> None:
        if link.startswith("preset:"):
            self._store.go(self._store.session.with_preset(link.removeprefix("preset:")))

    def leave(self) -> None:
        """Another tab takes over the runner."""
        self.animator.stop()
        if not self._is_final:
            self._runner.cancel()
            self._slow.stop()
            self._asked = None

    def retire(self) -> None:
        """It is about to be deleted."""
        self._asked = None

    def refresh(self) -> None:
        session = self._store.session
        request = Request(session.view, session.settings, session.table)
        if not (self._store.in_gesture and self._asked and self._asked.view is request.view):
            self.heading.show_view(request.view)
        if request.is_same(self._asked):
            return
        if self._asked is None or self._asked.view is not request.view:
            self._enter_view(request)
        is_step = self._store.in_gesture or request.is_near(self._asked)
        self._asked, self._is_final, self._stopped, self._fraction = request, False, None, None
        self.guide.show_markdown(guide_of(request.view, request.settings), keep_place=True)
        self.guide.give_way()
        rows = len(self.output.sample) if self.output else 0
        self._runner.submit(
            partial(compute_output, request),
            self._finish,
            partial(self._fail, request),
            progress=self._advance,
            preview=partial(preview, request),
            wait=WAIT_SECONDS,
            like_last=is_step and rows <= INLINE_ROWS,
        )
        if not self._is_final:
            self._show_controls()
            if self.output is None:
                self.redraw()
            if not self._slow.isActive():
                self._slow.start()

    def _enter_view(self, request: Request) -> None:
        view = request.view
        self._runner.cancel()
        self.output = None
        if view.id not in self._columns:
            column = ControlColumn(view, self._store, self.animator, self._side)
            self._columns[view.id] = column, scrolling(column, self._side)
            self._side_layout.addWidget(self._columns[view.id][1])
        for view_id, (_, area) in self._columns.items():
            area.setVisible(view_id == view.id)
        self.guide.show_markdown(guide_of(view, request.settings))
        self._fit_width()

    def _finish(self, output: ViewOutput) -> None:
        self.output = output
        if output.request is self._asked:
            self._is_final = True
            self._slow.stop()
            self._busy.hide()
        self.redraw()

    def _fail(self, request: Request, error: Exception) -> None:
        problem = "This could not be worked out. Undo or Reset will get you going again."
        self._finish(ViewOutput(request, request.settings, problem=problem))
        self.crashed.emit(error)

    def _advance(self, fraction: float, so_far: ViewOutput | None) -> None:
        self._fraction = fraction
        self._show_busy()
        if so_far:
            self.output = so_far
            self.redraw()

    def _show_busy(self) -> None:
        self._progress.setRange(0, 0 if self._fraction is None and not self._stopped else 100)
        self._progress.setValue(round(100 * (self._fraction or 0)))
        self._cancel.setText(text := "Run again" if self._stopped else "Cancel")
        self._cancel.setAccessibleName(text)
        width, height = self._store.display.theme.px(260), self._busy.sizeHint().height()
        top = self.stage.headlines.geometry().bottom() + 4
        self._busy.setGeometry(self.stage.width() - width - 8, top, width, height)
        self._busy.show()
        self._busy.raise_()

    def _cancel_or_resume(self) -> None:
        if self._stopped:
            self._asked = None
            self.refresh()
        else:
            self.cancel()

    def cancel(self) -> None:
        self.animator.stop()
        if self._is_final or self._asked is None:
            return
        self._runner.cancel()
        self._slow.stop()
        self._is_final = True
        text = f"Stopped at {percent(self._fraction or 0)}: this is only the work so far."
        self._stopped = Notice("stopped", text)
        if self.output is None or self.output.request is not self._asked:
            self.output = ViewOutput(self._asked, self._asked.settings, problem="Stopped.")
        self.redraw()
        self._show_busy()

    @property
    def notices(self) -> list[Notice]:
        """Those in sight."""
        output, is_hidden = self.output, self._store.display.hide_answer
        found = [self._stopped] if self._stopped and output and output.scene else []
        found += output.notices if output and not is_hidden else ()
        gate = self._store.gate
        return [each for each in found if not gate or gate.allows_text(each.text)]

    def redraw(self) -> None:
        """Show the latest output as the display settings now ask."""
        store, output = self._store, self.output
        display = store.display
        if self._asked is None or self._asked.view is not store.session.view:
            return
        scene = output.scene if output else None
        self._details.setChecked(display.details)
        if self._details.isHidden() == (is_offered := display.only is None):
            self._details.setVisible(is_offered)
        if scene and is_offered and not display.details:
            scene = without_details(scene)
        if scene and display.hide_answer:
            scene = without_answer(scene, by_user=display.only is None)
        if scene and store.gate:
            scene = store.gate.shown(scene)
        if scene and display.overlay:
            scene = display.overlay(scene)
        hold: Hold = "lock" if display.lock_axes else "drag" if store.in_gesture else "fit"
        place, ghost = display.ghost or (None, None)
        ghost = ghost if place == (self._panel, self._asked.view.id) else None
        self.motion.stop()
        self._bar.show_actions(scene.actions if scene else ())
        self.stage.show_scene(scene, self.notices, output.problem if output else "", hold, ghost)
        if self._is_final:
            moves = scene and display.motion and not (store.in_gesture or self._stopped)
            motion = scene.motion if scene and moves else None
            self.motion.follow(motion, self._asked.settings, self.stage.panes)
        self._show_controls()
        self.shown.emit()

    def _show_controls(self) -> None:
        if self._asked and self._store.display.only is None:
            self.refresh_column(self._columns[self._asked.view.id][0])

    def refresh_column(self, column: ControlColumn) -> None:
        """A lesson has a column of its own, under its text."""
        if (asked := self._asked) and asked.view is column.view:
            output, scene = self.output, self.stage.scene if self.output else None
            column.refresh(
                asked.settings,
                output.filled if output else asked.settings,
                output.source if output else None,
                scene.sliders if scene else {},
            )

    def apply_display(self) -> None:
        self._fit_width()
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_width()

    def _fit_width(self) -> None:
        display = self._store.display
        in_lesson = display.only is not None
        has_controls = display.controls and not in_lesson
        narrowest, widest = map(display.theme.px, GUIDE_WIDTHS)
        self._guide_frame.setFixedWidth(max(narrowest, min(self.width() // 5, widest)))
        room = self.width() - has_controls * self._side.width() - self._guide_frame.width()
        has_room = room >= NARROWEST_STAGE
        has_guide = not in_lesson and (has_room if display.guide is None else display.guide)
        self._side.setVisible(has_controls and (has_room or not has_guide))
        self._guide_frame.setVisible(has_guide)
        self.folded.emit(not self._side.isHidden(), has_guide)
        self.heading.arrange(self.size(), has_chooser=not in_lesson)
