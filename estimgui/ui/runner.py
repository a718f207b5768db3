"""Work for the window, on a thread or inline. Work gets plain data and returns plain data."""

import gc
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from estimgui.stats.progress import Partial, listening

T = TypeVar("T")
GRACE_SECONDS = 0.08
"""Overtaken work may finish within this time, or else shows its part, so a drag shows frames."""
REPORT_SECONDS = 0.12
CHEAP_SECONDS = 0.01


class _CancelledError(BaseException):
    """Not an Exception, so that no `except Exception` in the work can swallow it."""


@dataclass
class _Job:
    """The part of a request that the worker sees."""

    work: Callable[[], Any]
    preview: Callable[[Any], Any] | None
    is_overtaken: bool = False
    is_cancelled: bool = False
    grace: float = GRACE_SECONDS
    seconds: float = math.inf
    latest: tuple[float, Any] | None = None
    is_done: bool = False
    result: Any = None
    error: BaseException | None = None


@dataclass
class _Request:
    job: _Job
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    progress: Callable[[float, Any], None] | None


def _raise(error: Exception) -> None:
    raise error


def _run(job: _Job, wake: Callable[[], None]) -> Any:
    started = time.perf_counter()
    due = started + REPORT_SECONDS

    def listen(fraction: float, partial: Partial | None) -> None:
        nonlocal due
        now = time.perf_counter()
        if job.is_cancelled:
            raise _CancelledError
        if due == math.inf:
            return
        is_late = job.is_overtaken and now - started > job.grace
        if is_late or now >= due:
            due = math.inf  # The preview may itself report.
            job.latest = fraction, job.preview(partial()) if partial and job.preview else None
            if is_late:
                raise _CancelledError
            wake()
            due = now + max(REPORT_SECONDS, 5 * (time.perf_counter() - now))

    with listening(listen):
        result = job.work()
    job.seconds = time.perf_counter() - started
    return result


class _Worker(QObject):
    """A thread for one job at a time, and the only Qt object that the thread touches.

    It has no parent, so Qt cannot delete it while the thread signals through it.
    """

    woke = Signal()
    _threads: ClassVar[set[threading.Thread]] = set()

    def __init__(self) -> None:
        super().__init__()
        self._started: tuple[_Job, threading.Thread] | None = None

    def start(self, job: _Job) -> None:
        # The cycle collector would destroy Qt objects on whichever thread set it off.
        gc.disable()
        thread = threading.Thread(target=self._work, args=[job], name="Runner")
        self._started = job, thread
        self._threads.add(thread)
        thread.start()

    def wait(self, seconds: float) -> None:
        if self._started:
            self._started[1].join(seconds)

    def join(self) -> None:
        if self._started:
            self._started[1].join()
            self._threads.remove(self._started[1])
            self._started = None
            if not self._threads:
                gc.enable()

    def stop(self) -> None:
        if self._started:
            self._started[0].is_cancelled = True
        self.join()

    def _work(self, job: _Job) -> None:
        try:
            job.result = _run(job, self.woke.emit)
        except BaseException as error:
            job.error = error
        job.is_done = True
        self.woke.emit()


class Runner(QObject):
    """Runs one piece of work at a time, and the latest request wins.

    Every callback is called on the UI thread. No thread outlives `close` or the runner.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker = _Worker()
        self._running: _Request | None = None
        self._waiting: _Request | None = None
        self._last_seconds = math.inf
        worker.woke.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        # The lambda keeps the worker alive until then, which a bound method would not.
        self.destroyed.connect(lambda: worker.stop())

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or (self._running and not self._running.job.is_cancelled))

    def submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None] = _raise,
        *,
        progress: Callable[[float, T | None], None] | None = None,
        preview: Callable[[Any], T] | None = None,
        wait: float = 0,
        like_last: bool = False,
    ) -> None:
        """Work that ends within `wait` seconds is delivered before this returns.

        `preview` turns a partial result into what `progress` receives. Work that is `like_last`
        is tried on this thread if the last was cheap, since waking a worker costs a millisecond.
        """
        if like_last and self._last_seconds < CHEAP_SECONDS and not self._running:
            job = _Job(work, None, is_overtaken=True, grace=wait)
            try:
                result = _run(job, lambda: None)
            except _CancelledError:
                pass
            except Exception as error:
                failed(error)
                return
            else:
                self._last_seconds = job.seconds
                done(result)
                return
        self._waiting = _Request(_Job(work, preview), done, failed, progress)
        if self._running:
            self._running.job.is_overtaken = True
            self._collect()
        else:
            self._start_next()
        if self._running and wait and not self._waiting:
            self._worker.wait(wait)
            self._collect()

    def cancel(self) -> None:
        """No callback of any request so far will be called."""
        self._waiting = None
        if self._running:
            self._running.job.is_cancelled = True

    def close(self) -> None:
        self.cancel()
        self._worker.stop()
        self._running = None

    def _start_next(self) -> None:
        if request := self._waiting:
            self._waiting, self._running = None, request
            self._worker.start(request.job)

    def _collect(self) -> None:
        if not (request := self._running):
            return
        job = request.job
        if not job.is_done:
            latest, job.latest = job.latest, None
            if latest and request.progress and not (job.is_cancelled or job.is_overtaken):
                request.progress(*latest)
            return
        self._worker.join()
        self._running, self._last_seconds = None, job.seconds
        self._start_next()
        if job.is_cancelled:
            return
        if isinstance(job.error, _CancelledError):
            if request.progress and job.latest and job.latest[1] is not None:
                request.progress(*job.latest)
        elif job.error is None:
            request.done(job.result)
        elif isinstance(job.error, Exception):
            request.failed(job.error)
        else:
            raise job.error
