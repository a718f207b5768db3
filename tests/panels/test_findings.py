"""Every sentence of every view is true, at the presets and far from them.

ESTIMGUI_CASES sets how many random cases each view gets, and ESTIMGUI_SEED which ones.
"""

import os
import re
from importlib import import_module

import numpy as np
import pytest

from estimgui import api
from estimgui.panels import REGISTRY
from estimgui.scene.finding import Finding
from estimgui.scene.output import Request, compute_output
from estimgui.tables.table import Table
from tests.catalogue import NOT_A_NUMBER, PANELS
from tests.panels.claims import CEILINGS, EXAMPLES, PREDICATES, Shown
from tests.panels.random_cases import Case, random_case

CASES = int(os.environ.get("ESTIMGUI_CASES", "60"))
SEED = int(os.environ.get("ESTIMGUI_SEED", "0"))
LONGEST_SENTENCE = 300
RESIDUE = re.compile("×10⁻¹[⁵⁶⁷⁸⁹](?![⁰¹²³⁴-⁹])")
"""What rounding leaves of 0, where the data are of ordinary size."""
REALLY_TINY = re.compile(r"loglik|product|probability|.*p_value.*|.*_p")
"""Headlines that are probabilities or their products. Descent's numbers fall towards 0 too."""


def kinds_in(package, base=Finding):
    for kind in base.__subclasses__():
        if kind.__module__.startswith(f"{package}.") and "text" in vars(kind):
            yield kind
        yield from kinds_in(package, kind)


def capped(case, ceilings):
    values = case.settings.values()
    lowered = {key: min(values[key], most) for key, most in ceilings.items() if key in values}
    return Case(case.settings.changed(lowered), case.table) if lowered else case


def checked_kinds(view, case):
    output = compute_output(Request(view, case.settings, case.table))
    if output.scene is None:
        return set()
    sentence = output.scene.sentence
    where = f"{view.id}: {sentence!r} at {case}"
    assert not NOT_A_NUMBER.search(sentence) and len(sentence) <= LONGEST_SENTENCE, where
    if view not in REGISTRY.panel("descent").views:
        values = [h.value for h in output.scene.headlines if not REALLY_TINY.fullmatch(h.id)]
        assert not any(map(RESIDUE.search, [sentence, *values])), f"{values} {where}"
    for finding in output.scene.findings:
        assert type(finding) in PREDICATES, f"{type(finding).__name__} has no predicate."
        assert PREDICATES[type(finding)](finding, Shown(output)), f"{finding} is false. {where}"
    return {type(finding) for finding in output.scene.findings}


@pytest.mark.parametrize("panel", PANELS)
def test_every_finding_is_true_and_every_kind_is_reached(panel):
    import_module(f"tests.panels.{panel}.claims")
    reached = set()
    for view_id, given, data, expected, never in EXAMPLES[panel]:
        table = Table.from_columns(data) if data else None
        view, settings = api.configure(panel, None, table, {"view": view_id, **given})
        reached |= (kinds := checked_kinds(view, Case(settings, table)))
        assert kinds and expected in {None, *kinds} and never not in kinds, (given, kinds)
    for view in REGISTRY.panel(panel).views:
        rng = np.random.default_rng([SEED, *view.id.encode()])
        cases = [Case(settings) for settings in view.preset_settings.values()]
        for case in cases + [random_case(rng, view) for _ in range(CASES)]:
            reached |= checked_kinds(view, capped(case, CEILINGS[panel]))
    assert not {
        kind.__name__ for kind in kinds_in(f"estimgui.panels.{panel}") if kind not in reached
    }
