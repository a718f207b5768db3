"""The only code that knows threads. Work gets plain data and returns plain data."""

import gc
import math
import time
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from estimgui.stats.progress import Partial, listening

T = TypeVar("T")
GRACE_SECONDS = 0.08
"""Overtaken work may finish within this time, so that a drag still shows frames."""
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
        if job.is_cancelled or (job.is_overtaken and now - started > job.grace):
            raise _CancelledError
        if now >= due:
            due = math.inf  # The preview may itself report.
            job.latest = fraction, job.preview(partial()) if partial and job.preview else None
            wake()
            due = now + max(REPORT_SECONDS, 5 * (time.perf_counter() - now))

    with listening(listen):
        result = job.work()
    job.seconds = time.perf_counter() - started
    return result


class Runner(QObject):
    """Runs one piece of work at a time, and the latest request wins.

    Every callback is called on the UI thread.
    """

    _woke = Signal()
    _working: ClassVar[set[futures.Future[Any]]] = set()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = futures.ThreadPoolExecutor(1)
        self._running: tuple[_Request, futures.Future[Any]] | None = None
        self._waiting: _Request | None = None
        self._last_seconds = math.inf
        self._woke.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or (self._running and not self._running[0].job.is_cancelled))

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
            self._running[0].job.is_overtaken = True
            self._collect()
        else:
            self._start_next()
        if self._running and wait and not self._waiting:
            futures.wait([self._running[1]], wait)
            self._collect()

    def cancel(self) -> None:
        """No callback of any request so far will be called."""
        self._waiting = None
        if self._running:
            self._running[0].job.is_cancelled = True

    def close(self) -> None:
        self.cancel()
        if self._running:
            futures.wait([self._running[1]])
            self._collect()

    def _wake(self) -> None:
        with suppress(RuntimeError):  # The window has gone.
            self._woke.emit()

    def _start_next(self) -> None:
        if request := self._waiting:
            # The cycle collector would destroy Qt objects on whichever thread set it off.
            gc.disable()
            future = self._pool.submit(_run, request.job, self._wake)
            self._waiting, self._running = None, (request, future)
            self._working.add(future)
            future.add_done_callback(lambda _: self._wake())

    def _collect(self) -> None:
        if not self._running:
            return
        request, future = self._running
        job = request.job
        if not future.done():
            latest, job.latest = job.latest, None
            if latest and request.progress and not (job.is_cancelled or job.is_overtaken):
                request.progress(*latest)
            return
        self._running, self._last_seconds = None, job.seconds
        self._working.difference_update([each for each in self._working if each.done()])
        if not self._working:
            gc.enable()
        self._start_next()
        error = future.exception()
        if job.is_cancelled or isinstance(error, _CancelledError):
            return
        if isinstance(error, Exception):
            request.failed(error)
        else:
            request.done(future.result())
