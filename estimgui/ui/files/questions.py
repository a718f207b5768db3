"""The questions that stand between the user and lost work."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from estimgui.session.recovery_copies import RecoveryCopy
from estimgui.ui.files.open_document import Then

Role = QMessageBox.ButtonRole


def _ask(parent: QWidget, text: str, choices: Mapping[str, Then]) -> None:
    """The choices are the safe one, the one that loses something, and the one that Esc takes."""
    none = QMessageBox.StandardButton.NoButton
    question = QMessageBox(QMessageBox.Icon.Question, "estimgui", text, none, parent)
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    roles = Role.AcceptRole, Role.DestructiveRole, Role.RejectRole
    buttons = [question.addButton(*each) for each in zip(choices, roles, strict=True)]
    question.setDefaultButton(buttons[0])
    acts = dict(zip(roles, choices.values(), strict=True))
    question.finished.connect(
        lambda: acts.get(question.buttonRole(question.clickedButton()), acts[Role.RejectRole])()
    )
    question.open()


def ask_about_changed_file(parent: QWidget, path: Path, save_as: Then, replace: Then) -> None:
    _ask(
        parent,
        f"Another window or program has changed {path.name} since you opened or saved it. "
        "If you replace the file, those changes are lost.",
        {"Save under another name…": save_as, "Replace the file": replace, "Cancel": lambda: None},
    )


def ask_to_restore(
    parent: QWidget, copy: RecoveryCopy, restore: Then, discard: Then, leave: Then
) -> None:
    time, label = f"{datetime.fromtimestamp(copy.time):%Y-%m-%d %H:%M}", copy.label
    if not label.lesson:
        found = f"This file has unsaved changes from {time}."
    elif label.student:
        found = f"This lesson has unsaved answers of “{label.student}” from {time}."
    else:
        found = f"This lesson has unsaved answers from {time}."
    choices = {"Restore": restore, "Discard": discard, "Not now": leave}
    _ask(parent, f"{found} Do you want to restore them?", choices)
