import numpy as np
import pytest

from estimgui.stats.optimization.convergence import judge, rate_limit
from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions, descend
from estimgui.stats.optimization.problems import LANDSCAPE, PARABOLA, classes_problem, line_problem

HOURS, SCORES = np.arange(1.0, 6), np.array([52.0, 56, 65, 68, 75])
LINE = line_problem(HOURS, SCORES, ("x", "y"), standardize=False).surface


def outcome(surface, name, start, steps, **settings):
    optimizer, tuning = OPTIMIZERS[name], OptimizerOptions(**settings)
    path = descend(surface, optimizer, tuning, np.array(start, float), steps)
    return judge(surface, optimizer, tuning, path), path


@pytest.mark.parametrize("steps", [0, 3, 3000])
@pytest.mark.parametrize(
    ("rate", "verdict"),
    [
        (0.001, "converges"),
        (0.5, "converges"),
        (0.5001, "converges_oscillating"),
        (0.9999, "converges_oscillating"),
        (1.0, "cycles"),
        (1.0001, "diverges"),
    ],
)
def test_the_verdict_describes_the_rate_however_short_the_run(rate, verdict, steps):
    assert outcome(PARABOLA.surface, "plain", [0], steps, rate=rate)[0].verdict == verdict


@pytest.mark.parametrize("momentum", [0, 0.5, 0.9])
def test_long_runs_part_ways_at_the_limit(momentum):
    limit = rate_limit(LINE, momentum)
    below, above = (
        outcome(LINE, "momentum", [0, 0], 1500, rate=share * limit, momentum=momentum)
        for share in (0.99, 1.01)
    )
    assert below[1].positions[-1] == pytest.approx([45.8, 5.8])
    assert above[1].losses[-1] > 1e6
    assert (below[0].verdict, above[0].verdict) == ("converges_oscillating", "diverges")


@pytest.mark.parametrize("rate", [0.01, 0.04, 0.05, 0.3, 1.45])
def test_momentum_is_said_to_oscillate_when_it_overshoots(rate):
    judged, path = outcome(PARABOLA.surface, "momentum", [0], 200, rate=rate, momentum=0.5)
    assert (judged.verdict == "converges_oscillating") == (path.positions.max() > 3 + 1e-12)


@pytest.mark.parametrize(
    ("surface", "start", "rate"),
    [(LINE, [0, 0], 0.01), (LINE, [9, -40], 0.084), (PARABOLA.surface, [0], 0.5)],
)
def test_predicted_arrival_is_where_a_longer_run_arrives(surface, start, rate):
    predicted = outcome(surface, "plain", start, 0, rate=rate)[0].steps_to_converge
    judged, path = outcome(surface, "plain", start, 2000, rate=rate)
    distances = np.linalg.norm(path.positions - surface.optimum, axis=1)
    assert predicted == judged.steps_to_converge == np.argmax(distances <= 0.01 * distances[0])


@pytest.mark.parametrize(
    ("name", "start", "rate", "steps", "verdict"),
    [
        ("plain", [2.5, -2], 0.1, 100, "converges"),
        ("plain", [-3, 3], 0.1, 200, "local_minimum"),
        ("plain", [-3, 3], 0.001, 50, "still_descending"),
        ("plain", [2.5, -2], 0.6, 200, "unsettled"),
        ("plain", [2.5, -2], 20, 200, "diverges"),
        ("newton", [-3.5, 3.2], 1, 50, "stuck"),
    ],
)
def test_verdicts_on_a_landscape(name, start, rate, steps, verdict):
    assert outcome(LANDSCAPE.surface, name, start, steps, rate=rate)[0].verdict == verdict


def test_separable_classes_have_no_minimum_to_converge_to():
    x = np.array([[0.0, 1], [1, 0], [3, 4], [4, 2]])
    surface = classes_problem(x, np.array([0.0, 0, 1, 1]), "abc", standardize=True).surface
    judged, _ = outcome(surface, "plain", [0, 0, 0], 50, rate=1)
    assert (judged.verdict, judged.rate_limit) == ("no_minimum", None)
