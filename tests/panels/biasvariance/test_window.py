import numpy as np
import pytest

from estimgui.panels.biasvariance.common.settings.population import KNOTS
from estimgui.tables.table import Table


@pytest.fixture
def user(new_user):
    return new_user("biasvariance")


def test_dragging_the_degree_to_2_explains_why_it_loses(user):
    user.open("biasvariance", "fits").drag_handle(1, "Polynomial degree", x=2.1)
    assert user.settings.degree == 2
    assert "Degree 2 has a higher error than degree 1" in user.scene.sentence
    assert "overfits" in user.drag(1, (9, 0.02)).scene.sentence
    assert "underfits" in user.drag(1, (1, 0.02)).scene.sentence


def test_the_line_drags_whichever_complexity_the_model_has(user):
    user.open("biasvariance", "fits").choose("model", "ridge").drag(1, (10, 0.1))
    assert user.settings.penalty == pytest.approx(10, rel=0.1)
    assert "underfits" in user.scene.sentence
    user.choose("model", "knn").drag(1, (1, 0.05))
    assert "passes through all 20 points" in user.scene.sentence


def test_ticking_powers_builds_a_model(user):
    user.open("biasvariance", preset="odd-powers")
    assert "lower than" in user.scene.sentence
    user.press("1").press("x²")
    assert "the same error" in user.scene.sentence


@pytest.mark.parametrize("view", ["fits", "folds", "stopping", "learning", "double"])
def test_a_stroke_redraws_part_of_the_truth(user, view):
    before = np.array(user.open("biasvariance", view, truth="drawn").settings.drawn)
    user.drag(0, (-0.5, 1.2), (-0.2, 1.2), (0, 1.2))
    drawn = np.array(user.settings.drawn)
    assert drawn[(KNOTS >= -0.5) & (KNOTS <= 0)] == pytest.approx(1.2, abs=0.02)
    assert drawn[KNOTS > 0] == pytest.approx(before[KNOTS > 0], abs=1e-3)


@pytest.mark.parametrize("pane", [0, 1])
def test_the_probe_moves_on_either_plot(user, pane):
    user.open("biasvariance", "probe").drag(pane, (0.5, 0.05), (-0.5, 0.05))
    assert user.settings.probe == pytest.approx(-0.5, abs=0.01)
    assert "too high" in user.scene.sentence


def test_the_probe_moves_in_the_units_of_a_table(user):
    user.open("biasvariance", "probe", source="example").drag_handle(0, "Chosen x", x=21)
    assert user.quantities["true_value"] < -80


def test_stepping_through_the_folds_averages_to_the_cross_validation_error(user):
    user.open("biasvariance", "folds", degree=8)
    errors = [user.press("Hold out the next fold").quantities["validation_error"] for _ in range(5)]
    assert user.settings.fold == 1
    assert np.mean(errors) == pytest.approx(user.quantities["cv_error"])
    assert user.press("Go to the lowest error").settings.degree == 3


def test_points_can_be_moved_added_and_removed(user):
    before = user.open("biasvariance", preset="drag-points").quantities["cv_error"]
    user.drag(0, (9, 49), (9, 20))
    assert user.settings.typed.table.column("y").values[8] == pytest.approx(20, abs=0.3)
    assert user.quantities["cv_error"] > before
    assert user.drag(0, (12, 16)).settings.typed.table.rows == 17
    assert user.right_click(0, 1, 12).settings.typed.table.rows == 16


def test_a_large_table_is_cross_validated_in_the_window(user):
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 10, 20_000)
    user.store.edit_table(Table.from_columns({"dose": x, "gain": x**2 + rng.normal(size=20_000)}))
    user.open("biasvariance", "folds").choose("source", "table")
    assert user.quantities["one_se_degree"] == 2
    assert user.pane(0).chart.x.label == "dose"


def test_training_on_and_stopping_at_the_best(user):
    user.open("biasvariance", "stopping").press("Start again").press("Train 3 times as long")
    assert user.settings.steps == 3
    assert "train for longer" in user.scene.sentence
    assert "was lowest" in user.drag(1, (50_000, 0.02)).scene.sentence
    assert "could stop here" in user.press("Stop at the lowest error").scene.sentence


def test_the_learning_curve_tells_bias_from_variance(user):
    assert "is bias²" in user.open("biasvariance", preset="learning-bias").scene.sentence
    before = user.open("biasvariance", preset="learning-variance").quantities["variance"]
    assert "is variance" in user.scene.sentence
    user.drag_handle(1, "Sample size n", x=100)
    assert user.quantities["variance"] < before / 4


def test_dragging_onto_the_peak_and_ridge_removing_it(user):
    peak = user.open("biasvariance", "double").drag_handle(1, "Coefficients", x=15).quantities
    assert "exactly one polynomial" in user.scene.sentence
    assert user.type("ridge", "0.5").quantities["error"] < peak["error"] / 100


def test_a_stray_click_leaves_the_truth_alone(user):
    before = user.open("biasvariance", "fits").settings
    assert user.drag(0, (-0.5, 1.2), (0.3, -1)).settings == before
    before = user.choose("truth", "drawn").settings
    assert user.drag(0, (-0.5, 1.2)).settings == before


@pytest.mark.parametrize("n", [5, 100, 2000])
def test_the_chosen_n_lies_well_inside_the_learning_curve(user, n):
    user.open("biasvariance", "learning", model="ridge", penalty=30, n=n, noise=0.1)
    chart = user.pane(1).chart
    assert 1.15 * user.quantities["new_data_error"] < max(chart.y.include)
    assert 1.2 * chart.x.span[0] < n < chart.x.span[1] / 1.2
