import json
import os
import subprocess
import sys

import pytest

import estimgui
from estimgui.cli.main import main
from estimgui.panels import TITLES


def command(*words, **environment):
    plain = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *words], capture_output=True, encoding="utf-8", env=plain | environment
    )


def test_run_prints_strict_json_and_a_readable_table(capsys):
    words = ["run", "bayes", "--set", "successes=14", "--set", "trials=60"]
    assert main([*words, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed.keys() == {"panel", "settings", "quantities", "notices"}
    assert printed["quantities"]["posterior_mean"] == pytest.approx(16 / 64)
    assert main(words) == 0
    assert ["posterior_mean", "0.25"] in [
        line.split() for line in capsys.readouterr().out.splitlines()
    ]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("run nothing", "nothing"),
        ("run bayes --preset nothing", "nothing"),
        ("run bayes --set prior_z=1", "prior_z"),
        ("run bayes --set trials", "KEY=VALUE"),
        ("run ols --set x=[a", "JSON"),
        ("run ols --data missing.csv", "missing.csv"),
        ("run bayes --figure a.bmp", ".bmp"),
        ("run", "panel"),
        ("missing.estim", "missing.estim"),
    ],
)
def test_bad_input_gets_one_sentence_and_status_2(words, named, capsys):
    assert main(words.split()) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert named in printed.err and printed.err.count("\n") == 1


def test_list_names_every_panel_and_what_it_takes(capsys):
    main(["list"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(TITLES)
    for panel in TITLES:
        main(["list", panel, "--json"])
        first = json.loads(capsys.readouterr().out)["views"][0]
        assert first["quantities"] == list(estimgui.run(panel).quantities)
        main(["list", panel])
        assert first["presets"][0]["id"] in capsys.readouterr().out


def test_a_setting_with_no_effect_is_pointed_out():
    notices = estimgui.run("bayes", prior_mean=3).notices
    assert "prior_mean" in next(notice.text for notice in notices if notice.id == "no_effect")


def test_numbers_need_neither_qt_nor_scipy_stats():
    script = (
        "import sys, estimgui.cli.main as c, estimgui.panels as p\n"
        "for panel in p.TITLES: c.main(['list', panel])\n"
        "assert not {'PySide6', 'pyqtgraph', 'scipy.stats', 'pandas'} & sys.modules.keys()"
    )
    assert command("-c", script).stderr == ""


def test_selftest_passes_with_no_display_and_no_home(tmp_path):
    (blocked := tmp_path / "a file").touch()
    done = command(
        "-m",
        "estimgui",
        "selftest",
        "--report",
        tmp_path / "report",
        ESTIMGUI_HOME=str(blocked / "home"),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "report").read_text("utf-8").endswith(" passed, 0 failed\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack them")
def test_a_missing_library_is_named_with_its_package(monkeypatch, capsys):
    monkeypatch.setattr("estimgui.cli.qt_libraries._loads", lambda name: "cursor" not in name)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    assert main([]) == 2
    assert "apt install libxcb-cursor0`" in capsys.readouterr().err
