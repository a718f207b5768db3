import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import estimgui
from estimgui.cli.main import main
from estimgui.panels import REGISTRY
from estimgui.session import commands
from estimgui.session.arguments import pairs_for, quoted, read_pairs, with_column_lists
from estimgui.session.state import Session
from estimgui.tables.table import Table
from tests.catalogue import PRESETS

# Words that a POSIX shell, cmd and PowerShell were each seen to pass on unchanged.
SAFE_LINE = re.compile(r"""(([\w=./+-]+|"([^"$`%!\\“”„\n]|\\u)+")( |$))+""")
AWKWARD = ["R&D", 'a "b"', "cost $x", "%PATH%", "a,b;c", "[1]", "null", " x=y\\", "“é”!", "NA", "1"]
COLUMNS = REGISTRY.panel("ols").view("columns").settings


@pytest.mark.parametrize(("panel", "view", "preset"), PRESETS)
def test_every_copied_command_suits_every_shell(panel, view, preset):
    line = commands.command(Session(REGISTRY, panel).with_preset(preset.id))
    assert SAFE_LINE.fullmatch(line) and len(line) < commands.LONGEST_COMMAND


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(AWKWARD) | st.text(min_size=1), min_size=1, unique=True))
def test_any_name_and_any_cell_comes_back(names):
    typed = {name: [name, None, -1.125, 1e-7, 500] for name in names}
    values = {"x": names, "y": names[0], "typed": typed}
    line = " ".join(map(quoted, pairs_for(values)))
    assert SAFE_LINE.fullmatch(line)
    assert with_column_lists(read_pairs(shlex.split(line)), COLUMNS, ()) == values


@pytest.mark.parametrize("x", ["a,b", '["a","b"]'])
def test_lists_and_tables_need_no_quotes(capsys, x):
    words = f"view=columns typed.a=1,2,3,5,8 typed.b=1,5;0;2;NA;7 typed.c=2,1,4,4,9 x={x} y=c"
    assert main(["run", "ols", "--json", *(f"--set={word}" for word in words.split())]) == 0
    data = {"a": [1, 2, 3, 5, 8], "b": [1.5, 0, 2, None, 7], "c": [2, 1, 4, 4, 9]}
    wanted = estimgui.run("ols", view="columns", data=data, x=["a", "b"], y="c")
    assert repr(wanted.quantities["r2"]) in capsys.readouterr().out


def test_a_column_with_a_comma_in_its_name_is_still_one_column():
    assert with_column_lists({"x": "Height, cm"}, COLUMNS, ["Height, cm"]) == {"x": ["Height, cm"]}


def test_a_table_too_wide_for_cmd_goes_into_a_file():
    columns = {
        name: [(row**power % 97) / 7 for row in range(200)] for power, name in enumerate("abc", 1)
    }
    session = Session(REGISTRY, "ols").with_table(Table.from_columns(columns)).at("ols", "columns")
    changes = {"source": "table", "x": ["a", "b"], "y": "c"}
    assert commands.needs_data_file(session.with_settings(session.settings.changed(changes)))
