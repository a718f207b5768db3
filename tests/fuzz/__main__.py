"""python -m tests.fuzz TARGET[,TARGET] FIRST_SEED LAST_SEED, under a cap on memory and time."""

import faulthandler
import multiprocessing
import resource
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

from tests.fuzz.targets import attempt

MOST_BYTES = 2 * 10**9
MOST_CPU_SECONDS = 3
STUCK_SECONDS = 25
"""A signal cannot interrupt compiled code, so after this long the process ends."""


class TooSlowError(BaseException):
    """The work has neither ended nor given a chance to stop it."""


def _interrupt(*_):
    raise TooSlowError


def _work(cases, reached, folder):
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, _interrupt)
    faulthandler.enable()
    warnings.simplefilter("error")
    tally, seen = Counter(), set()
    for index, (target, seed) in enumerate(cases[reached.value :], reached.value):
        reached.value = index
        (inputs := folder / f"{target}-{seed}").mkdir()
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS)
        try:
            tally[target, attempt(target, seed, inputs)] += 1
            shutil.rmtree(inputs)
        except (Exception, TooSlowError) as error:
            tally[target, "fault"] += 1
            place = traceback.extract_tb(error.__traceback__)[-2:]
            if (kind := (type(error), *(each.line for each in place))) not in seen:
                seen.add(kind)
                print(f"FAULT {inputs}\n{traceback.format_exc(-7)[-2500:]}", flush=True)
    print(*(f"{' '.join(key)}: {count}" for key, count in sorted(tally.items())), sep="\n")


def main(targets, first, last):
    """The input of each fault stays in the folder that is printed."""
    seeds = range(int(first), int(last) + 1)
    cases = [(target, seed) for seed in seeds for target in targets.split(",")]
    forking, folder = multiprocessing.get_context("fork"), Path(tempfile.mkdtemp(prefix="fuzz"))
    reached = forking.RawValue("q", 0)
    while reached.value < len(cases):
        (worker := forking.Process(target=_work, args=(cases, reached, folder))).start()
        worker.join()
        if worker.exitcode:
            print(f"FAULT {folder} {cases[reached.value]}: exit {worker.exitcode}", flush=True)
        reached.value += 1
    return any(folder.iterdir())


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
