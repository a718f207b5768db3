import gc

from PySide6.QtCore import QObject

from estimgui.ui.window.garbage import collect_between_events
from tests.driver import wait_until


def test_a_qt_object_in_a_cycle_is_deleted_between_events_and_not_by_allocating(qapp):
    thresholds, parent, deleted = gc.get_threshold(), QObject(), []
    try:
        collect_between_events(parent)
        garbage = QObject()
        garbage.itself = garbage
        garbage.destroyed.connect(lambda: deleted.append(True))
        del garbage
        gc.enable()
        allocated = [[] for _ in range(10 * thresholds[0])]
        assert allocated and not deleted
        wait_until(lambda: deleted, 10)
    finally:
        gc.set_threshold(*thresholds)
