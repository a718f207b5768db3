import inspect
import pkgutil
from importlib import import_module

import pytest
from PySide6.QtWidgets import QWidget

import estimgui.ui
from estimgui.ui.overrides import overrides_qt


def unprotected_classes():
    for found in pkgutil.walk_packages(estimgui.ui.__path__, "estimgui.ui."):
        for name, cls in inspect.getmembers(import_module(found.name), inspect.isclass):
            bases = [base for base in cls.__mro__ if base.__module__.startswith("PySide6")]
            if cls.__module__ == found.name and any(
                inspect.isfunction(method) and not hasattr(method, "__wrapped__")
                for key, method in vars(cls).items()
                if not key.startswith("_") and any(key in vars(base) for base in bases)
            ):
                yield found.name, name


def test_every_override_is_protected():
    assert list(unprotected_classes()) == []


def test_an_exception_in_an_override_is_raised_and_the_process_lives(qtbot):
    @overrides_qt
    class Faulty(QWidget):
        def resizeEvent(self, event):
            self.ratio = 1 / (self.width() - 123)

    qtbot.addWidget(widget := Faulty())
    widget.show()
    with pytest.raises(ZeroDivisionError):
        widget.resize(123, 50)
