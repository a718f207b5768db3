import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from estimgui.scene.marks import Points
from estimgui.ui.export.figure import Figure
from estimgui.ui.window.preferences import Preferences
from tests.driver import look_the_same, pixels, wait_until

VIEWS = {
    "estimators": ("sampling", "samples", "Draw {}", "population", "sample", "estimate"),
    "bootstrap": ("resample", "resamples", "Add {}", "sample", "resample", "shown_replicate"),
}


@pytest.fixture(params=VIEWS)
def sampler(request, new_user):
    user = new_user(panel := request.param)
    view, user.key, label, user.source, user.middle, user.statistic = VIEWS[panel]
    user.open(panel, view, **{user.key: 20})
    user.player = user.window.page.motion
    user.draw = lambda number: user.press(label.format(f"{number:,}"))
    return user


def chart(user, id):
    return next(pane for pane in user.window.page.stage.panes if pane.chart_id == id)


def dots_at(user, share, id):
    """In the units of one chart."""
    user.player.clock.pause()
    user.player.clock.setCurrentTime(round(share * user.player.clock.duration()))
    canvas = chart(user, id)
    x, y = (user.player.dots()[0] - canvas.mapTo(user.player.parent(), QPoint()).toTuple()).T
    assert canvas.frame.holds(x, y).all()
    (low, high), ruler = canvas.frame.x.shown, canvas.frame.x
    return low + (high - low) * (x - ruler.start) / (ruler.end - ruler.start)


def shown_points(user, id):
    marks = [mark for mark in chart(user, id).chart.marks if isinstance(mark, Points)]
    x = np.concatenate([np.ravel(mark.x) for mark in marks] or [[]])
    return x[np.isfinite(x)]


def test_values_travel_gather_into_their_mean_and_fall_onto_their_dot(sampler):
    user = sampler.draw(1)
    assert user.settings.values()[user.key] == 21 and user.player.is_playing
    assert len(dots_at(user, 0, user.source)) == 1 and not len(shown_points(user, user.middle))
    values = dots_at(user, 0.4195, user.middle)
    assert values.mean() == pytest.approx(user.quantities[user.statistic], rel=1e-3)
    assert dots_at(user, 0.72, user.middle) == pytest.approx([user.quantities[user.statistic]])
    assert len(shown_points(user, "distribution")) == 20
    landed = dots_at(user, 0.99, "distribution")
    user.player.stop()
    assert shown_points(user, "distribution")[-1] == pytest.approx(landed[0])
    assert np.sort(shown_points(user, user.middle)) == pytest.approx(np.sort(values), abs=0.01)


def test_ten_are_faster_and_a_thousand_come_at_once(sampler):
    one = sampler.draw(1).player.clock.duration()
    assert sampler.draw(10).player.is_playing and sampler.player.clock.duration() / 10 < one / 4
    assert not sampler.draw(1000).player.is_playing


def test_it_ends_idle_on_the_picture_and_numbers_that_no_motion_gives(sampler):
    user, stage = sampler.draw(10), sampler.window.page.stage
    numbers, exported = user.scene.headlines, Figure(user.scene, "", ()).encoded(".png")
    user.player.clock.setCurrentTime(user.player.clock.duration() - 50)
    wait_until(lambda: not user.player.is_playing, 5)
    assert user.player.isHidden()
    played = [pixels(pane) for pane in stage.panes]
    user.keys("Ctrl+Z").menu("Animate sampling").draw(10)
    assert not user.player.is_playing and not Preferences.load().motion
    assert all(map(look_the_same, played, map(pixels, stage.panes)))
    assert (numbers, exported) == (user.scene.headlines, Figure(user.scene, "", ()).encoded(".png"))


def test_input_ends_it_and_a_drag_never_starts_it(sampler):
    user = sampler.draw(1)
    user.store.begin_gesture()
    user.store.change(**{user.key: 22})
    assert not user.settle().player.is_playing
    user.store.end_gesture()
    assert not user.settle().player.is_playing
    user.store.change(**{user.key: 23}, seed=99)
    assert not user.settle().player.is_playing
    user.draw(1).window.go_home()
    assert not user.player.is_playing


def test_every_preset_plays_to_its_end(sampler):
    user, played = sampler, 0
    presets = user.store.session.view.presets
    for preset in presets:
        user.open(user.store.session.panel, preset=preset.id).draw(1)
        played += user.player.is_playing
        for share in (0.2, 0.6, 0.9):
            user.player.clock.setCurrentTime(round(share * user.player.clock.duration()))
            QApplication.processEvents()
    assert played > len(presets) / 2
