"""Collecting Python's garbage between events, and never in the middle of Qt's own work.

Left to itself, Python may collect while Qt holds a lock to delete one object. If that deletes
another object which needs the same lock, the window hangs for ever.
"""

import gc

from PySide6.QtCore import QObject, QTimer

EVERY_MS = 500


def collect_between_events(parent: QObject) -> None:
    thresholds = gc.get_threshold()

    def collect() -> None:
        counts = zip(gc.get_count(), thresholds, strict=True)
        young, middle, old = (count >= threshold for count, threshold in counts)
        if young:
            gc.collect(2 if old else 1 if middle else 0)

    gc.set_threshold(0)  # Unlike `disable`, this outlasts the `enable` at the end of each job.
    timer = QTimer(parent)
    timer.timeout.connect(collect)
    timer.start(EVERY_MS)
