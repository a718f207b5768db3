"""Runs many scripts in one process, and compares what they print with the app's numbers."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from estimgui.model.evaluate import prepare, report_of
from estimgui.scripts.writing import script_files

_PYTHON = """
import runpy, sys
sys.modules["estimgui"] = None
for line in open(sys.argv[1]):
    path, is_watched = line.split()
    print("@", path)
    vars(sys).pop("ps1", None)
    if is_watched == "True":
        sys.ps1 = ""
    try:
        runpy.run_path(path)
        if is_watched == "True":
            import matplotlib.pyplot as plt
            assert plt.gca().has_data()
            plt.close()
    except (Exception, SystemExit) as error:
        print("failed:", repr(error))
"""
_R = """
pdf(NULL)
invisible(compiler::enableJIT(0))
jobs <- read.table(commandArgs(TRUE)[1], colClasses = "character")
for (i in 1:nrow(jobs)) {
    cat("@", jobs[i, 1], "\\n")
    own <- list2env(list(interactive = function() jobs[i, 2] == "True"), parent = globalenv())
    tryCatch(source(jobs[i, 1], own), error = print)
}
"""


def rscript():
    if not (found := shutil.which("Rscript")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Rscript is not installed")
    return found


def printed(text):
    """The numbers by name. Any other line is a failure."""
    lines = [re.fullmatch(r"(\S+) = (.+)", line) for line in text.splitlines()]
    assert lines and all(lines), text
    return {line[1]: np.array(line[2].replace("NA", "nan").split(), float) for line in lines}


def run_together(folder, suffix, watched):
    """`watched` says for each file's name whether it draws. Gives each one's output."""
    (folder / "jobs").write_text("".join(f"{name} {flag}\n" for name, flag in watched.items()))
    (folder / "driver").write_text(_R if suffix == "R" else _PYTHON)
    done = subprocess.run(
        [rscript() if suffix == "R" else sys.executable, "driver", "jobs"],
        cwd=folder,
        env=os.environ | {"MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
        check=True,
    )
    return dict(zip(watched, re.split(r"(?m)^@ .*\n", done.stdout)[1:], strict=True))


def write_script(view, settings, table, path):
    """Gives the app's quantities."""
    filled, sample = prepare(settings, table)
    result = view.compute(filled, sample)
    for each, content in script_files(view, filled, sample, result, path).items():
        each.write_bytes(content)
    return report_of(view, filled, sample, result).quantities


def _monte_carlo_error(name, quantities):
    """None for an exact quantity, and NaN where the app cannot tell."""
    stem = name.removesuffix("_interval")
    for key in (f"{stem}_mc_error", f"{name.replace('.bias', '.mean')}_error"):
        if key in quantities and ("." in name or key.endswith("_mc_error")):
            return np.array(quantities[key], float)
    return None


def assert_agrees(output, quantities):
    for name, found in printed(output).items():
        wanted = np.ravel(quantities[name])
        assert found.shape == wanted.shape, name
        error = _monte_carlo_error(name, quantities)
        # A quantile of few possible values can jump to the next one.
        jump = 0 if error is None or "interval" not in name else np.ptp(wanted) / 10
        slack = 1e-9 * (1 + np.abs(wanted).max()) + (0 if error is None else 6 * error + jump)
        assert np.isfinite(found).all(), name
        assert not (np.abs(found - wanted) > 1e-5 * np.abs(wanted) + slack).any(), (
            name,
            found,
            wanted,
        )
