"""What a seed gives: the random streams that a view reads, its sample, and numbers made from them.

To fingerprint a new view or stream, run `python -m tests.panels.released.fingerprint PANEL`.
It only adds cases, and never rewrites one: a released sample must not change. If the stream is
read only under unusual settings, first name them in FURTHER_CASES.
"""

import hashlib
import re
import sys
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import patch

from estimgui.model.fields import Choice, Toggle
from estimgui.model.settings import resolve
from estimgui.panels import REGISTRY
from estimgui.scene.output import Request, compute_output
from estimgui.stats.sampling import draws
from estimgui.text.messages import InputError
from tests.panels.caches import clear_caches
from tests.panels.released import records

SEEDS = (1, 2, 987_654)
QUANTITIES_KEPT = 4
_MEDIAN = {"source": "simulated", "statistic": "median"}
FURTHER_CASES = {
    ("bayes", "coverage"): [{"source": "typed"}],
    ("bootstrap", "resample"): [
        {**_MEDIAN, "n": 500},
        {**_MEDIAN, "n": 20, "method": "studentized", "resamples": 200},
    ],
}
"""Changes to the first preset that reach a stream which no preset or single choice reads."""


def path_of(panel, view):
    return records.FOLDER / "fingerprints" / f"{panel}-{view.id}.json"


def traced(view, settings):
    """The view's output from empty caches, and the names of the streams that it read."""
    streams = {}

    def blake2b(address, **options):
        streams[address.decode().partition("/")[2]] = None
        return hashlib.blake2b(address, **options)

    clear_caches()
    with patch.object(draws, "hashlib", SimpleNamespace(blake2b=blake2b)):
        return compute_output(Request(view, settings, None)), list(streams)


def kind_of(stream):
    """Streams that differ only in the number of a block or sample are of one kind."""
    return re.sub(r"(?<=[/ ])\d+", "#", stream)


def numbers_of(output):
    """Each column of a simulated sample, and each quantity."""
    is_simulated = output.filled.values().get("source") == "simulated"
    columns = output.sample.table.to_columns().values() if is_simulated else []
    found = {f"column {index + 1}": cells for index, cells in enumerate(columns)}
    return {
        name: records.compact(value)
        for name, value in (found | dict(output.report().quantities)).items()
    }


def settings_of(view, case, seed):
    return view.preset_settings[case["preset"]].changed({**case["changes"], "seed": seed}, fit=True)


def _cases(view):
    """Every preset, then every option of every choice."""
    for preset in view.preset_settings:
        yield {"preset": preset, "changes": {}}
    tried = set()
    for preset, start in view.preset_settings.items():
        for key, setting in start.applying.items():
            if isinstance(setting, Choice | Toggle) and key != "example":
                is_choice = isinstance(setting, Choice)
                for value in resolve(setting.options, start) if is_choice else (False, True):
                    if (key, value) not in tried and value != start.values()[key]:
                        tried.add((key, value))
                        yield {"preset": preset, "changes": {key: value}}


def _record(view, case, streams):
    numbers = [numbers_of(traced(view, settings_of(view, case, seed))[0]) for seed in SEEDS]
    varying = [
        name
        for name, value in numbers[0].items()
        if all(name in each for each in numbers)
        and records.about(value) != numbers[1][name]
        and not records.is_monte_carlo_error(name)
    ]
    columns = [name for name in varying if name.startswith("column ")]
    names = columns[:2] + columns[2:][-1:] + varying[len(columns) :][:QUANTITIES_KEPT]
    first_of_kind = {kind_of(stream): stream for stream in reversed(streams)}
    seeds = {
        seed: {name: each[name] for name in names}
        for seed, each in zip(SEEDS, numbers, strict=True)
    }
    return {**case, "streams": sorted(first_of_kind.values()), "seeds": seeds}


def _signature(output, streams):
    """Cases that read the same streams into the same first row tell nothing new."""
    first = [v["first"][0] for k, v in numbers_of(output).items() if _is_long_column(k, v)]
    return frozenset(map(kind_of, streams)), tuple(first[:1] + first[-1:])


def _is_long_column(name, value):
    return name.startswith("column ") and isinstance(value, dict)


def add_fingerprints(panel, view):
    known = records.read(path_of(panel, view))
    added, seen = {}, set()
    first = view.presets[0].id
    further = [{"preset": first, "changes": c} for c in FURTHER_CASES.get((panel, view.id), [])]
    for case in (*_cases(view), *further):
        name = " ".join([case["preset"], *(f"{k}={v}" for k, v in case["changes"].items())])
        with suppress(InputError):
            output, streams = traced(view, settings_of(view, case, SEEDS[0]))
            signature = _signature(output, streams)
            if streams and (signature not in seen or case in further):
                seen.add(signature)
                if name in known and set(map(kind_of, known[name]["streams"])) < signature[0]:
                    name += " with " + ", ".join(sorted(signature[0]))
                if name not in known:
                    added[name] = _record(view, case, streams)
    if added:
        records.write(path_of(panel, view), known | added)
    return list(added)


if __name__ == "__main__":
    for panel in sys.argv[1:]:
        for view in REGISTRY.panel(panel).views:
            print(f"{panel} {view.id}: added {add_fingerprints(panel, view)}")
