"""Every view's script, in both languages, against the app's own numbers."""

import subprocess
import sys

import numpy as np
import pytest

from estimgui import api
from estimgui.cli.main import main
from estimgui.panels import REGISTRY
from estimgui.scripts.writing import has_script
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from tests.catalogue import PRESETS
from tests.scripts.running import assert_agrees, rscript, run_together, write_script

REFUSED = {
    "ols-cm-and-inches",
    "losses-separation",
    "groups-collapse",
}
NAMES = ['a") ; stop("$x_{', "lambda", "größe \\ 'kg' # \u202e", "if"]
_RNG = np.random.default_rng(1)
AWKWARD = Table.from_columns(
    {name: _RNG.gamma(5, 1, 120).round(2) for name in NAMES}
    | {"g\n%s": ['say "no"', "NA\\", "é,\n$"] * 40, "yes": _RNG.integers(0, 2, 120)}
)
_LARGE = Table.from_columns({"x": _RNG.gamma(3, 1e9, 5000)})
_FACTOR = {"x": [NAMES[0], "g\n%s"], "interactions": [[NAMES[0], "g\n%s"]], "at": {NAMES[0]: 3}}
_TYPED = {"view": "resample", "statistic": "custom", "resamples": 400}
FURTHER = [
    ("scoreboard", AWKWARD, {"view": "numbers", "actual": NAMES[2], "fitted": True}),
    ("ols", AWKWARD, {"view": "columns", "y": NAMES[2], "errors": "robust", **_FACTOR}),
    ("ols", AWKWARD, {"view": "columns", "y": "if", "intercept": False, "degree": 2, **_FACTOR}),
    ("losses", AWKWARD, {"view": "glm", "y": "yes", **_FACTOR}),
    ("shrinkage", AWKWARD, {"view": "paths", "y": "if", "x": NAMES[:3], "prior": "laplace"}),
    ("bootstrap", AWKWARD, {**_TYPED, "formula": f"mean(lambda / `if` > `{NAMES[0]}` / 5)"}),
    ("bootstrap", None, {"statistic": "mean_difference", "method": "bca"}),
    ("bootstrap", None, {"view": "resample", "method": "studentized"}),
    ("likelihood", None, {"view": "curve", "family": "gamma", "copies": 2}),
    ("likelihood", None, {"view": "curve", "family": "poisson", "source": "totals"}),
    ("likelihood", _LARGE, {"view": "curve", "family": "gamma"}),
    ("bayes", None, {"view": "posterior", "interval": "hpd"}),
    (
        "mcmc",
        AWKWARD,
        {"view": "walk", "x": "yes", "family": "bernoulli", "sampler": "hamiltonian"},
    ),
    ("descent", None, {"view": "steps", "problem": "custom", "optimizer": "newton", "steps": 3}),
    ("descent", None, {"view": "steps", "problem": "classes", "optimizer": "adam"}),
]
CASES = {
    each.id: (view, view.preset_settings[preset.id], None)
    for each in PRESETS
    for _, view, preset in [each.values]
    if has_script(view)
} | {
    f"{panel}-{place}": (*api.configure(panel, None, table, asked), table)
    for place, (panel, table, asked) in enumerate(FURTHER)
}


@pytest.fixture(scope="module", params=["py", "R"])
def outcomes(request, tmp_path_factory):
    """Each case's output and quantities. A view's first case, and those with a table, also draw."""
    folder, suffix = tmp_path_factory.mktemp("scripts"), request.param
    wanted, watched, drawn = {}, {}, set()
    for name, (view, settings, table) in CASES.items():
        if name not in REFUSED:
            wanted[name] = write_script(view, settings, table, folder / f"{name}.{suffix}")
            watched[f"{name}.{suffix}"] = bool(table) or view.package not in drawn
            drawn.add(view.package)
    outputs = run_together(folder, suffix, watched)
    return {name: (outputs[f"{name}.{suffix}"], wanted[name]) for name in wanted}


@pytest.mark.parametrize("name", [name for name in CASES if name not in REFUSED])
def test_a_script_prints_the_apps_numbers(outcomes, name):
    assert_agrees(*outcomes[name])


@pytest.mark.parametrize("name", sorted(REFUSED & CASES.keys()))
def test_a_setting_with_no_script_is_refused(name, tmp_path):
    with pytest.raises(InputError, match="script"):
        write_script(*CASES[name], tmp_path / "out.py")


def test_every_tab_has_a_script():
    assert all(any(map(has_script, REGISTRY.panel(panel).views)) for panel in REGISTRY.titles)


@pytest.mark.parametrize("suffix", ["py", "R"])
def test_the_command_writes_a_script_that_finds_its_data_from_anywhere(suffix, tmp_path):
    (folder := tmp_path / "my week").mkdir()
    path = folder / f"the fit.{suffix}"
    assert main(["run", "ols", "--preset", "factor", "--script", str(path)]) == 0
    assert len(list(folder.iterdir())) == 2
    quantities = api.run("ols", preset="factor").quantities
    assert f"{quantities['coefficients'][0]:.5f}"[:-1] not in path.read_text()
    program = rscript() if suffix == "R" else sys.executable
    done = subprocess.run([program, path], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert_agrees(done.stdout, quantities)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["scoreboard", "--script", "a.txt"], ".py or .R"), (["ols", "--script", "a.R"], "(columns)")],
)
def test_the_command_says_how_to_get_a_script(arguments, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["run", *arguments]) == 2
    assert words in capsys.readouterr().err
    assert not list(tmp_path.glob("a.*"))
