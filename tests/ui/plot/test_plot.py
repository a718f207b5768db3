import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtWidgets import QWidget

from estimgui.scene import marks as m
from estimgui.scene import ranges
from estimgui.ui.plot.canvas import Canvas
from estimgui.ui.plot.frame import Frame, Ruler, dashed, joining, thinned
from estimgui.ui.theme import Theme
from tests.driver import look_the_same, pixels

FRAME = Frame(Ruler((0, 1), False, 0, 100), Ruler((0, 1), False, 100, 0))
ODD = np.array([0.5, np.nan, np.inf, -np.inf, 1e300, -1.0, 0.0, 2.0])


@pytest.fixture
def canvas(qtbot):
    qtbot.addWidget(holder := QWidget())
    made = Canvas(Theme(), holder)
    made.resize(400, 300)
    holder.show()
    yield made


def is_inked(canvas, x, y):
    at = round(float(canvas.frame.x.pixels(x))), round(float(canvas.frame.y.pixels(y)))
    return canvas.grab().toImage().pixelColor(*at).lightness() < 225


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(-1e60, 1e60), st.floats(-1e60, 1e60), st.booleans())
def test_an_axis_holds_its_data_and_its_ticks_say_where_they_are(one, other, log):
    axis = m.Axis("x", log=log)
    need = ranges.needed(axis, [[one, other]])
    low, high = ranges.fitted(axis, need)
    assert low <= need[0] < need[1] <= high
    ticks = ranges.ticks(axis, (low, high), 8)
    assert len({text for _, text in ticks}) == len(ticks) > 0
    for at, text in ticks:
        plain = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
        if "×" in text or not set(text) & set("⁰¹²³⁴⁵⁶⁷⁸⁹"):
            value = float(plain.replace("×10", "e"))
        else:
            value = 10.0 ** int(plain[2:])
        assert (np.log10(value) if log else value) == pytest.approx(at, abs=(high - low) / 50)


def test_a_line_to_a_far_point_keeps_its_slope():
    ((x0, y0, x1, y1),) = FRAME.clip(np.array([[10, 10, 1e12, 2e12]]))
    assert (x0, y0, y1) == (10, 10, pytest.approx(131))
    assert (y1 - y0) / (x1 - x0) == pytest.approx(2)


def test_level_and_upright_lines_are_cut_or_dropped():
    lines = [[-900, 50, 900, 50], [-900, 500, 900, 500], [20, 900, 20, 40], [1, 1, np.inf, 1]]
    assert FRAME.clip(np.array(lines)) == pytest.approx(
        np.array([[-31, 50, 131, 50], [20, 131, 20, 40]])
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(-1e12, 1e12), st.floats(0.1, 1e6), st.floats(-0.5, 1.5), st.floats(-9, 9))
def test_a_mark_is_placed_where_the_rulers_put_it(low, width, share, power):
    frame = Frame(Ruler((low, low + width), False, 60, 700), Ruler((-3, 3), True, 400, 40))
    x, y = low + share * width, 10**power
    placed, is_inside = frame.place(m.Segments([x], y, low, 1))
    across, down = frame.x.pixel(x), 220 - 60 * power
    assert placed.ravel() == pytest.approx([across, down, 60, 220], abs=1e-6)
    assert is_inside == (59 <= across <= 701 and 39 <= down <= 401)


def test_dashes_run_on_through_the_joins_and_stop_at_a_gap():
    x = np.r_[np.linspace(0, 25, 40), np.nan, np.linspace(50, 56, 9)]
    dashes = dashed(FRAME.clip(joining(np.array([x, x * 0 + 7]))), [7, 3])
    assert dashes[:, ::2] == pytest.approx(np.array([[0, 7], [10, 17], [20, 25], [50, 56]]))
    assert (dashes[:, 1::2] == 7).all()


def test_thinning_a_long_curve_keeps_its_spike():
    y = np.full(100_000, 50.0)
    y[31_415] = 5
    lines = joining(thinned(np.array([np.linspace(0, 100, len(y)), y])))
    assert len(lines) < 500 and lines[:, 1].min() == 5


def test_points_land_on_a_log_axis(canvas):
    axes = m.Axis("x", log=True), m.Axis("y", log=True)
    canvas.show_chart(m.Chart("chart", "", *axes, [m.Points([1, 30, 1000], [1, 30, 1000])]), "fit")
    assert is_inked(canvas, 30, 30) and not is_inked(canvas, 400, 30)
    across = canvas.frame.x.pixels([1, 10, 100])
    assert across[2] - across[1] == pytest.approx(across[1] - across[0])


def test_one_outlier_shows_in_a_density_of_many(canvas):
    values = np.r_[np.random.default_rng(1).normal(size=100_000), 30]
    canvas.show_chart(
        m.Chart("chart", "", m.Axis("x"), m.Axis("y"), [m.Points(values, values)]), "fit"
    )
    assert is_inked(canvas, 0, 0) and is_inked(canvas, 30, 30) and not is_inked(canvas, 17, 17)


@pytest.mark.parametrize("log", [False, True])
def test_values_that_are_not_finite_break_nothing(canvas, log):
    grid = np.arange(1.0, 9)
    marks = [
        *(kind(grid, ODD) for kind in (m.Curve, m.Points, m.Band, m.Area)),
        m.Bundle(grid, [ODD, ODD[::-1]]),
        m.Segments(grid, ODD, ODD, grid, arrows=True),
        m.Bars(grid, grid + 1, ODD),
        m.Squares(grid, ODD, 1),
        m.HeatMap(grid, grid, np.tile(ODD, (8, 1))),
        m.Contours(grid, grid, np.tile(ODD, (8, 1)), [0.2, np.nan]),
        *(m.Rule(value, value) for value in ODD),
        *(m.Text(value, value, "a") for value in ODD),
        *(m.Handle("a", value, value, lambda x, y: {}) for value in ODD),
        m.Curve([], []),
    ]
    canvas.show_chart(
        m.Chart("chart", "", m.Axis("x", log=log), m.Axis("y", log=log), marks), "fit"
    )
    assert np.isfinite(canvas.frame.y.shown).all()
    assert is_inked(canvas, 1, 0.5)


def test_a_band_is_not_painted_where_one_edge_is_undefined(canvas):
    band = m.Band([0, 1, 2], [np.nan, 1, 1], 0, opacity=1)
    canvas.show_chart(m.Chart("chart", "", m.Axis("x", (0, 2)), m.Axis("y", (0, 1)), [band]), "fit")
    assert is_inked(canvas, 1.6, 0.33)
    assert not is_inked(canvas, 0.9, 0.33)


def show_in_unit_square(canvas, *marks):
    canvas.show_chart(m.Chart("chart", "", m.Axis("x", (0, 1)), m.Axis("y", (0, 1)), marks), "fit")
    return [(each.side, each.count) for each in canvas.off_chart]


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        (m.Points([0.5, 0.5, 0.2, 0.3], [4, np.inf, 0.5, np.nan]), [("above", 2)]),
        (m.Points([0, 1], [0, 1]), []),
        (m.Rule(x=-3), [("left", 1)]),
        (m.Handle("h", None, -2, lambda x, y: {}), [("below", 1)]),
        (m.Bars([0.1, 0.5, 3], [0.2, 0.6, 4], [0.5, 7, 0]), [("above", 1)]),
        (m.Bars(0, [0.5, 9], [0.2, 0.6], [0.1, 0.5]), [("right", 1)]),
        (m.Band([0, 0.5, 1], [3, 2, 0.5], label="Bias"), [("above", 1)]),
        (m.Band([0, 1], np.inf, label="Region"), []),
        (m.Curve([0, 0.5, 1], [2, 3, 2]), [("above", 1)]),
        (m.Curve([0, 0.5, 1], [0.5, 3, 9]), []),
        (m.Curve([-5, 5], [0.5, 0.5]), []),
        (m.Curve([0, 1], [np.nan, np.nan]), []),
        (m.Bundle([0, 1], [[-1, -2], [-3, -1], [0, 1]], label="Fits"), [("below", 2)]),
        (m.Segments([2, 0.5], 0.5, 3, 0.5), [("right", 1)]),
    ],
)
def test_only_what_is_lost_counts_as_off_the_chart(canvas, mark, expected):
    assert show_in_unit_square(canvas, mark) == expected
    assert not canvas.grab().isNull()


@pytest.mark.parametrize("exact", [False, True])
def test_a_lost_point_is_painted_and_described_until_it_returns(canvas, exact):
    canvas.exact = exact
    show_in_unit_square(canvas, m.Points(0.5, 4.6, label="Log loss"))
    assert is_inked(canvas, 0.5, 0.97)
    assert "Off the top of the chart: Log loss (1)." in canvas.accessibleDescription()
    show_in_unit_square(canvas, m.Points(0.5, 0.5, label="Log loss"))
    assert not is_inked(canvas, 0.5, 0.97) and "Off" not in canvas.accessibleDescription()


def test_a_long_tangled_curve_is_painted(canvas):
    x, y = np.random.default_rng(1).uniform(0, 1, (2, 3000))
    chart = m.Chart("chart", "", m.Axis("x"), m.Axis("y"), [m.Curve(x, y)])
    canvas.show_chart(chart, "fit")
    assert is_inked(canvas, x[0], y[0])


def test_a_new_title_and_legend_replace_the_old_in_the_kept_pixels(canvas):
    axes, points = (m.Axis("x", (0, 1)), m.Axis("y", (0, 1))), m.Points([0.2, 0.6], [0.3, 0.7])
    for title, label in ("A long first title", "One"), ("A long first title", "One"), ("Next", "2"):
        chart = m.Chart("chart", title, *axes, [points, m.Rule(0.5, label=label)])
        canvas.show_chart(chart, "drag")
        kept = pixels(canvas)
    fresh = Canvas(Theme(), canvas.parent())
    fresh.resize(400, 300)
    fresh.show()
    fresh.show_chart(chart, "fit")
    assert look_the_same(kept, pixels(fresh)) and canvas.accessibleName() == "Next"
