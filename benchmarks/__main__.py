"""Every benchmark in one run: python -m benchmarks"""

import os
import tempfile
import time
import traceback
from contextlib import contextmanager

from benchmarks import (
    biasvariance,
    bootstrap,
    features,
    frames,
    glm,
    mcmc,
    preparation,
    scikit_learn,
    typed_family,
    whole_app,
)
from estimgui.app import application


@contextmanager
def part(name):
    """A part that fails is reported, and the rest still run."""
    started = time.perf_counter()
    try:
        yield
    except Exception:
        failed.append(name)
        traceback.print_exc()
    print(f"({name} took {time.perf_counter() - started:.0f} s)", flush=True)


failed = []
running = application()
with tempfile.TemporaryDirectory() as home:
    os.environ["ESTIMGUI_HOME"] = home
    print(f"platform: {running.platformName()}")
    for name, size in frames.SIZES.items():
        with part(f"frames, {name}"):
            frames.summary(frames.measure(size.panels, name, budget=size.seconds), name)
    with part(whole_app.__name__):
        whole_app.main(frames.matplotlib_frame())
    for module in (features, preparation):
        with part(module.__name__):
            module.main()
for module in (bootstrap, typed_family, biasvariance, glm, scikit_learn, mcmc):
    with part(module.__name__):
        module.main()
if failed:
    raise SystemExit(f"These parts failed: {', '.join(failed)}.")
