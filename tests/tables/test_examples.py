import numpy as np
import pytest
from statsmodels import datasets

from estimgui.tables.examples import examples, load_example
from estimgui.text.messages import InputError


def test_every_example_reads_cleanly_and_is_credited():
    assert len(examples()) == 10
    for id, example in examples().items():
        table = load_example(id)
        assert (table.name, table.notices) == (example.title, ())
        assert table.rows > 10 and example.credit and example.licence


@pytest.mark.parametrize("id", ["longley", "strikes"])
def test_against_statsmodels(id):
    ours = np.column_stack([column.values for column in load_example(id).columns])
    np.testing.assert_allclose(ours, getattr(datasets, id).load_pandas().data, rtol=1e-14)


def test_anscombes_sets_share_their_line():
    group, x, y = load_example("anscombe").columns
    for level in group.levels:
        rows = group.labels == level
        assert np.polyfit(x.values[rows], y.values[rows], 1) == pytest.approx([0.5, 3], abs=0.003)


def test_a_site_adds_tables_but_never_replaces_one(tmp_path):
    (folder := tmp_path / "site" / "data").mkdir(parents=True)
    for name in "our_class.csv", "mice.csv", "~$locked.xlsx", "notes.pdf":
        (folder / name).write_text("h;w\n1,5;2\n")
    assert list(examples())[10:] == ["mice.csv", "our_class"]
    assert load_example("our_class").to_columns() == {"h": [1.5], "w": [2]}
    assert load_example("mice").rows == 16
    with pytest.raises(InputError, match="choose from penguins"):
        load_example("cats")
