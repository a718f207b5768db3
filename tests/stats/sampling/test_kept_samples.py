import numpy as np
import pytest

from estimgui.stats.families import FAMILIES
from estimgui.stats.sampling.kept_samples import kept_samples, unit_population
from estimgui.stats.sampling.populations import FamilyPopulation, draw


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
@pytest.mark.parametrize(("samples", "n"), [(range(1, 1100), 3), (range(300), 257)])
def test_rescaled_kept_samples_are_the_populations_own(family, samples, n):
    population = FamilyPopulation(family, tuple(1.7 * each + 0.1 for each in family.defaults))
    unit, shift, factor = unit_population(population)
    rows = np.vstack(list(kept_samples(unit, 4, samples, n)))
    np.testing.assert_allclose(shift + factor * rows, draw(population, 4, samples, n), rtol=1e-12)
