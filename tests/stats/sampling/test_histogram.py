import numpy as np
import pytest

from estimgui.stats.sampling.draws import uniforms
from estimgui.stats.sampling.histogram import bin_counts, bin_edges, bulk, stack_places


def test_bins_hold_every_value_and_stop_at_the_last():
    values = np.sort(uniforms(1, 500))
    edges = bin_edges(values, -5, 5, 20)
    assert bin_counts(values, edges).tolist() == np.histogram(values, 20)[0].tolist()
    assert edges[[0, -1]] == pytest.approx(values[[0, -1]])


@pytest.mark.parametrize("bins", [7, 30, 64, 300])
def test_a_flat_lattice_grows_no_teeth(bins):
    values = np.repeat(np.arange(101) / 100, 5)
    counts = bin_counts(values, bin_edges(values, 0, 1, bins))
    assert len(set(counts[:-1])) == 1
    assert counts.sum() == len(values)


def test_the_bulk_leaves_out_a_wild_value_and_is_never_empty():
    assert bulk(np.array([0.0, 1, 2, 3, 1e9])) == (0, 13)
    assert bulk(np.zeros(3)) == (-1, 1)


def test_dots_stack_in_the_order_that_they_arrive():
    centres, under = stack_places(np.array([0.2, 1.5, 0.7, 9, 0.1]), np.array([0.0, 1, 2]))
    assert centres == pytest.approx([0.5, 1.5, 0.5, np.nan, 0.5], nan_ok=True)
    assert under.tolist() == [0, 0, 1, 0, 2]


def test_whole_numbers_sit_in_the_middle_of_their_bins_even_if_none_repeats():
    values = np.array([1.0, 3, 6, 8])
    assert bin_edges(values, 1, 8, 30) == pytest.approx(np.arange(0.5, 9))
