from fractions import Fraction

import numpy as np
import pytest

from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions, descend
from estimgui.stats.optimization.problems import PARABOLA, line_problem
from estimgui.stats.optimization.surfaces import Quadratic
from estimgui.stats.progress import listening

HOURS, SCORES = np.arange(1.0, 6), np.array([52.0, 56, 65, 68, 75])
LINE = line_problem(HOURS, SCORES, ("x", "y"), standardize=False).surface


def run(surface, name, start, steps, **tuning):
    return descend(
        surface, OPTIMIZERS[name], OptimizerOptions(**tuning), np.array(start, float), steps
    )


@pytest.mark.parametrize(("name", "memory"), [("plain", 0), ("momentum", Fraction(9, 10))])
def test_every_update_matches_exact_fractions(name, memory):
    path = run(LINE, name, [0, 0], 6, rate=0.01, momentum=0.9)
    position, step = np.array([Fraction(0)] * 2), 0
    for row in range(7):
        errors = [(position[0] + position[1] * x - int(y), x) for x, y in enumerate(SCORES, 1)]
        gradient = np.array([sum(e for e, _ in errors), sum(e * x for e, x in errors)]) * 2 / 5
        step = memory * step - gradient / 100
        assert path.positions[row] == pytest.approx(position.astype(float))
        assert path.gradients[row] == pytest.approx(gradient.astype(float))
        assert path.steps[row] == pytest.approx(step.astype(float))
        assert path.losses[row] == pytest.approx(float(sum(e * e for e, _ in errors) / 5))
        position = position + step


def test_adam_matches_weighted_means_of_past_gradients():
    path = run(PARABOLA.surface, "adam", [0], 30, rate=0.3)
    gradients = 2 * (path.positions[:, 0] - 3)
    for row in range(30):
        past, ages = gradients[: row + 1], np.arange(row, -1, -1)
        mean, square = np.average(past, weights=0.9**ages), np.average(past**2, weights=0.999**ages)
        moved = path.positions[row + 1, 0] - path.positions[row, 0]
        assert moved == pytest.approx(-0.3 * mean / (square**0.5 + 1e-8))


def test_adam_moves_each_of_many_coordinates_as_it_moves_one():
    many = run(Quadratic(np.eye(20), np.full(20, 3.0), 0.0, 20), "adam", [0] * 20, 30, rate=0.3)
    one = run(PARABOLA.surface, "adam", [0], 30, rate=0.3)
    assert many.positions == pytest.approx(one.positions.repeat(20, axis=1))


def test_newton_solves_a_quadratic_in_one_step():
    assert run(LINE, "newton", [-7, 90], 1, rate=1e-3).positions[1] == pytest.approx([45.8, 5.8])


def test_each_pass_of_mini_batches_uses_every_row_once():
    gradients = run(LINE, "minibatch", [0, 0], 9, rate=1e-30, batch_size=1).gradients
    passes = -gradients[:, 0].reshape(2, 5) / 2
    assert np.sort(passes) == pytest.approx(np.array([SCORES, SCORES]))
    assert list(passes[0]) != list(passes[1])


def test_a_batch_of_every_row_is_plain_descent():
    whole = run(LINE, "minibatch", [0, 0], 20, rate=0.05, batch_size=99)
    assert whole.positions == pytest.approx(run(LINE, "plain", [0, 0], 20, rate=0.05).positions)


def test_more_steps_extend_the_same_mini_batch_path():
    short, long = (run(LINE, "minibatch", [0, 0], n, rate=0.01, batch_size=2) for n in (9, 2000))
    assert np.array_equal(short.positions, long.positions[:10])


@pytest.mark.parametrize("rate", [1.05, 1e6, 1e200])
def test_a_runaway_keeps_its_finite_part(rate):
    path = run(PARABOLA.surface, "plain", [0], 10_000, rate=rate)
    assert path.ran_away
    assert np.isfinite(path.losses).all()
    assert path.positions[-1, 0] == pytest.approx(3 - 3 * (1 - 2 * rate) ** path.length)


def test_a_long_run_reports_progress():
    seen = []
    with listening(lambda fraction, partial: seen.append(fraction)):
        run(PARABOLA.surface, "plain", [0], 2000, rate=0.1)
    assert len(seen) > 4
