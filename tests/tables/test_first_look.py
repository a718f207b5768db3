import statistics

import numpy as np
import pytest

from estimgui.tables.first_look import counts_by_group, numbers_by_group, summary_of
from estimgui.tables.table import Column


@pytest.mark.parametrize("scale", [1, 1e-200, 1e306])
def test_numbers_agree_with_the_statistics_module_and_numpy(scale):
    values = (np.random.default_rng(1).normal(size=64) * scale).tolist()
    summary = summary_of(Column.from_cells("x", [*values, None, "lost"]))
    each = summary.numbers
    expected = statistics.mean(values), statistics.stdev(values), statistics.median(values)
    assert (each.mean, each.sd, each.median) == pytest.approx(expected, rel=1e-12, abs=0)
    assert (each.n, summary.gaps) == (64, 2)
    assert list(summary.bars) == np.histogram(values, 7)[0].tolist()


def test_small_whole_numbers_get_a_bar_each():
    assert summary_of(Column.from_cells("x", [1, 1, 2, 5])).bars == (2, 1, 0, 0, 1)


def test_rows_without_a_group_are_shown_last():
    group = Column.from_cells("g", ["b", "a", None, "a"])
    found = numbers_by_group(np.array([1, 2, 3, np.nan]), group)
    assert [(each.n, each.gaps, each.mean) for each in found] == [(1, 1, 2), (1, 0, 1), (1, 0, 3)]
    answers = Column.from_cells("ok", ["yes", "no", "no", None])
    assert counts_by_group(answers, group) == [[1, 1, 0], [0, 0, 1], [0, 1, 0]]
