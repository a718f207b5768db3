import pytest
from PySide6.QtWidgets import QApplication

from estimgui.ui.data.actions import DataActions
from tests.driver import wait_until


@pytest.fixture
def importer(user):
    return user.window.findChild(DataActions).importer


@pytest.fixture
def read(importer):
    """Waits for the reader, and gives the preview if it is still open."""

    def read():
        wait_until(lambda: not importer.preview or importer.preview.status.text() != "Reading…")
        QApplication.processEvents()
        return importer.preview

    return read


@pytest.fixture
def paste(user, read):
    def paste(text):
        QApplication.clipboard().setText(text)
        user.keys("Ctrl+V")
        return read()

    return paste
