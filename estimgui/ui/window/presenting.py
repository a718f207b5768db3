"""How the window looks: theme, text size, the projector, ghosts and folding."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from estimgui.ui.theme import Theme, projector_scale_for
from estimgui.ui.widgets import Pill, box
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.preferences import TEXT_SCALES, Preferences


class Presenter(QObject):
    def __init__(self, window: MainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, window.store, preferences
        self._in_sight = (True, True)
        corner = QWidget(window.tabs)
        self._controls, self._guide = Pill("Controls", corner, 7), Pill("Guide", corner, 7)
        self._controls.clicked.connect(self.toggle_controls)
        self._guide.clicked.connect(self.toggle_guide)
        box(corner, self._controls, self._guide, across=True, margin=2, spacing=2)
        corner.setFont(Theme().font(12))
        window.tabs.setCornerWidget(corner)
        window.folded.connect(self._show_folds)
        self._store.display_changed.connect(self._remember_details)
        window.home_changed.connect(self._offer_folds)
        for pill in (self._controls, self._guide):
            policy = pill.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # So that the tabs hold still.
            pill.setSizePolicy(policy)
        self._offer_folds()

    def _offer_folds(self) -> None:
        for pill in (self._controls, self._guide):
            pill.setVisible(not self._window.is_home)

    def _remember_details(self) -> None:
        if (details := self._store.display.details) != self._preferences.details:
            self._preferences.change(details=details)

    def _show_folds(self, controls: bool, guide: bool) -> None:
        self._in_sight = controls, guide
        self._controls.setChecked(controls)
        self._guide.setChecked(guide)

    def toggle_controls(self) -> None:
        controls, guide = self._in_sight
        self._store.show(controls=not controls, guide=None if guide else False)

    def toggle_guide(self) -> None:
        self._store.show(guide=not self._in_sight[1])

    def toggle_dark(self) -> None:
        theme = self._store.display.theme
        self._preferences.change(theme="light" if theme.dark else "dark")
        self._store.show(theme=replace(theme, dark=not theme.dark))

    def toggle_motion(self) -> None:
        self._preferences.change(motion=not self._store.display.motion)
        self._store.show(motion=self._preferences.motion)

    def resize_text(self, steps: int) -> None:
        """0 returns to the usual size."""
        theme, (least, most) = self._store.display.theme, TEXT_SCALES
        scale = min(most, max(least, round(theme.text_scale + steps / 10, 1))) if steps else 1.0
        self._preferences.change(text_scale=scale)
        self._store.show(theme=replace(theme, text_scale=scale))

    def toggle_projector(self) -> None:
        self.set_projector(is_on := not self._store.display.theme.projector)
        if is_on:
            self._window.banner.confirm(
                "F9 brings the controls back, and F11 leaves the projector."
            )

    def set_projector(self, is_on: bool) -> None:
        window, theme = self._window, self._store.display.theme
        if is_on == theme.projector:
            return
        scale = projector_scale_for(window.screen().size().height())
        self._store.show(
            theme=replace(theme, projector=is_on, projector_scale=scale),
            controls=not is_on,
            guide=False if is_on else None,
        )
        window.menuBar().setVisible(not is_on)
        full, state = Qt.WindowState.WindowFullScreen, window.windowState()
        window.setWindowState(state | full if is_on else state & ~full)

    def toggle_ghost(self) -> None:
        place, scene = self._store.session.place, self._window.page.stage.scene
        self._store.show(ghost=None if self.has_ghost() or scene is None else (place, scene))

    def has_ghost(self) -> bool:
        ghost = self._store.display.ghost
        return ghost is not None and ghost[0] == self._store.session.place

    def toggle_lock(self) -> None:
        self._store.show(lock_axes=(is_locked := not self._store.display.lock_axes))
        self._window.banner.confirm("The axes are locked." if is_locked else "The axes are free.")

    def toggle_answer(self) -> None:
        self._store.show(hide_answer=not self._store.display.hide_answer)

    def step_view(self, steps: int) -> None:
        session = self._store.session
        views = [view.id for view in session.registry.panel(session.panel).views]
        self._store.go_to_view(views[(views.index(session.view.id) + steps) % len(views)])
