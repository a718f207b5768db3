import numpy as np
import pytest

from estimgui.stats.families import FAMILIES
from estimgui.stats.inference.likelihood import fit_family
from estimgui.stats.inference.likelihood_coverage import interval_coverages
from tests.panels.family_oracles import random_samples

PARAMETERS = [(key, i) for key, family in FAMILIES.items() for i in range(len(family.parameters))]


@pytest.mark.parametrize(("key", "index"), PARAMETERS)
def test_coverage_matches_a_plain_loop_over_scipys_samples(key, index):
    family, n, level = FAMILIES[key], 5, 0.8
    truth, hits = family.defaults[index], {"wald": [], "likelihood": []}
    for x in random_samples(key, family.defaults, 300 if key == "cauchy" else 1200, n):
        fit = fit_family(family, x)
        wald = fit.wald_interval(index, level)
        hits["wald"].append(bool(wald) and wald[0] <= truth <= wald[1])
        hits["likelihood"].append(fit.top - fit.profile(index, truth)[0] <= fit.cutoff(level))
    coverages = interval_coverages(family, family.defaults, index, n, level)
    assert set(coverages) == {name for name in hits if any(hits[name])}
    for name, coverage in coverages.items():
        error = np.hypot(np.std(hits[name]) / len(hits[name]) ** 0.5, coverage.mc_error or 0)
        assert coverage.probability == pytest.approx(np.mean(hits[name]), abs=3.5 * error)


@pytest.mark.parametrize("key", ["gamma", "laplace", "cauchy"])
@pytest.mark.parametrize("index", [0, 1])
def test_the_other_parameter_is_as_good_as_any_on_a_fine_grid(key, index):
    family = FAMILIES[key]
    rows, value = np.array(random_samples(key, family.defaults, 20, 15)), family.defaults[index]

    def loglik(other):
        theta = (other, value) if index else (value, other)
        return family.log_density(rows[:, None], theta).sum(axis=2)

    grid = np.linspace(0.01 if family.parameters[1 - index].is_scale else -5, 8, 2000)[:, None]
    found = loglik(family.best_other(rows, index, value)[:, None, None])
    assert (found >= loglik(grid) - 1e-6).all()
