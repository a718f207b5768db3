import gc
import threading
import time

import numpy as np
import pytest

from estimgui.stats.resampling import parallel
from estimgui.stats.resampling.bootstrap import Bootstrap
from estimgui.stats.resampling.incremental import IncrementalBootstrap
from estimgui.stats.resampling.parallel import parallel_map
from estimgui.stats.resampling.statistics import STATISTICS, StatisticOptions


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 2)


def bootstrap(name, n):
    columns = list(np.random.default_rng(n).exponential(size=(2, n)))
    statistic = STATISTICS[name]
    return Bootstrap(columns[: 1 + (statistic.layout != "one")], statistic, StatisticOptions(), 1)


def test_two_threads_work_at_once_without_the_collector_and_results_keep_their_order():
    both = threading.Barrier(2, timeout=10)

    def work(block):
        both.wait()
        return block, gc.isenabled()

    was_collecting = gc.isenabled()
    assert list(parallel_map(work, range(8))) == [(block, False) for block in range(8)]
    assert gc.isenabled() == was_collecting


def test_an_error_on_the_other_thread_reaches_the_caller():
    both, caller = threading.Barrier(2, timeout=10), threading.current_thread()

    def work(block):
        both.wait()
        if threading.current_thread() is not caller:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        list(parallel_map(work, range(2)))


@pytest.mark.parametrize(
    ("name", "n"), [("mean", 61), ("correlation", 61), ("correlation", 130), ("sd", 503)]
)
def test_replicates_do_not_depend_on_the_cores_or_on_earlier_requests(name, n, monkeypatch):
    together = IncrementalBootstrap(bootstrap(name, n)).values(9999)
    monkeypatch.setattr(parallel, "CORES", 1)
    in_steps = IncrementalBootstrap(bootstrap(name, n))
    for count in (3, 2501, 6000):
        in_steps.values(count)
    assert np.array_equal(in_steps.values(9999), together)


def test_a_cancelled_run_stops_every_thread_and_keeps_what_it_has(monkeypatch):
    begun, work = [], Bootstrap._of_block
    monkeypatch.setattr(Bootstrap, "_of_block", lambda *a: begun.append(a) or work(*a))
    run, was_collecting = IncrementalBootstrap(bootstrap("mean", 500)), gc.isenabled()

    def cancel(share, ready):
        if ready >= 2000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as kept_traceback:
        run.values(1_000_000, cancel)
    count = len(begun)
    time.sleep(0.02)
    partial = run.values(2000)
    assert kept_traceback and len(begun) == count < 500
    assert gc.isenabled() == was_collecting
    assert np.array_equal(partial, IncrementalBootstrap(bootstrap("mean", 500)).values(2000))
