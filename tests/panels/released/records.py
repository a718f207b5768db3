"""The files of released numbers: JSON with one record on each line, and how they are compared."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parent
LONGEST_LIST = 12
# Optimizers stop at slightly different places with another processor or BLAS.
TOLERANCE = {"rel": 1e-5, "abs": 1e-9}
# Version 1.0 has several spellings.
_MONTE_CARLO_ERROR = re.compile(
    r"(_mc|_coverage|_sd|\.(mean|variance|mse))_error$|^simulated_.*_se$"
)


def read(path):
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def write(path, records):
    lines = [
        f"{json.dumps(name)}: {json.dumps(record, ensure_ascii=False)}"
        for name, record in records.items()
    ]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


def compact(value):
    """Eight digits. A long list becomes its length, its start and two sums."""
    if isinstance(value, float):
        return float(f"{value:.8g}")
    if not isinstance(value, list):
        return value
    if len(value) <= LONGEST_LIST or any(isinstance(item, str | list) for item in value):
        return [compact(item) for item in value]
    numbers = np.nan_to_num(np.array(value, dtype=float))
    return {
        "length": len(value),
        "first": compact(value[:2]),
        "absolute_sum": compact(float(np.abs(numbers).sum())),
        "weighted_sum": compact(float(numbers @ np.sqrt(np.arange(1, len(value) + 1)))),
    }


def about(value, tolerance=TOLERANCE):
    """What compares equal to `value` up to rounding error, at any depth."""
    if isinstance(value, dict):
        return {key: about(item, tolerance) for key, item in value.items()}
    if isinstance(value, list):
        return [about(item, tolerance) for item in value]
    return pytest.approx(value, **tolerance) if type(value) in (int, float) else value


def is_monte_carlo_error(name):
    return bool(_MONTE_CARLO_ERROR.search(name))
