import numpy as np
import pytest

from estimgui.stats.families import FAMILIES
from estimgui.stats.inference.null_distribution import fitted_statistics, null_statistics
from estimgui.stats.sampling.populations import FamilyPopulation


@pytest.mark.parametrize(
    ("family", "theta"),
    [
        ("bernoulli", (0.2,)),
        ("poisson", (0.3,)),
        ("poisson", (4000.0,)),
        ("exponential", (7.0,)),
        ("normal", (-3.0, 0.4)),
        ("gamma", (2.0, 5.0)),
        ("cauchy", (10.0, 3.0)),
    ],
)
def test_formulas_and_rescaling_agree_with_a_fit_of_each_sample(family, theta):
    population = FamilyPopulation(FAMILIES[family], theta)
    for index in range(len(theta)):
        expected = fitted_statistics(population, index, 5, 3, range(1, 31))
        found = null_statistics(population, index, 5, 30, 3)
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-7)
