"""What the installers keep and leave out. packaging/verify tests the builds themselves."""

import runpy
from pathlib import Path

import pytest
import scipy

CONTENTS = runpy.run_path(str(Path(__file__).parents[1] / "packaging/contents.py"))


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("PySide6/Qt/plugins/platforms/libqoffscreen.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/iconengines/libqsvgicon.dylib", True),
        ("PySide6/Qt6Svg.dll", True),
        ("PySide6/QtWidgets.abi3.so", True),
        ("libxcb-cursor.so.0", True),
        ("estimgui/panels/ols/guide.md", True),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", False),
        ("PySide6/Qt6VirtualKeyboard.dll", False),
        ("PySide6/Qt/lib/libQt6Quick3D.so.6", False),
        ("libstdc++.so.6", False),
    ],
)
def test_bundles_keep_what_the_app_needs_and_nothing_gpl_only(path, wanted):
    assert CONTENTS["is_wanted"](path) is wanted


@pytest.mark.parametrize(
    ("line", "pruned"),
    [
        ("from scipy.special import ndtr", True),
        ("from scipy.optimize import brentq", False),
        ("from scipy import special, integrate", False),
    ],
)
def test_scipy_solvers_are_pruned_only_while_the_app_imports_none(tmp_path, line, pruned):
    (tmp_path / "model.py").write_text(f"def fit():\n    {line}")
    imported = CONTENTS["imported_modules"](tmp_path, [Path(scipy.__file__).parents[1]])
    assert "scipy.special.ndtr" not in imported
    assert ("scipy.sparse" in CONTENTS["unused_modules"](imported)) is pruned


def test_the_signing_command_keeps_its_backslashes():
    workspace = runpy.run_path(str(Path(__file__).parents[1] / "packaging/workspace.py"))
    words = workspace["command_words"](r'"C:\Program Files\signtool.exe" /f C:\keys\#1.pfx')
    assert words == [r"C:\Program Files\signtool.exe", "/f", r"C:\keys\#1.pfx"]
