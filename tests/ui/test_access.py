import itertools

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QListWidget,
    QSlider,
    QTableWidget,
)

from estimgui.ui.plot.chart_view import POINTER, ChartView
from estimgui.ui.prose.formulas import typeset
from estimgui.ui.theme import COLOURS, Theme
from tests.catalogue import PANELS, REGISTRY
from tests.driver import wait_until

CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QListWidget, QSlider, QTableWidget, ChartView)
ROLES = list(COLOURS)[list(COLOURS).index("data") :]


def tab_round(user):
    user.window.activateWindow()
    wait_until(user.window.isActiveWindow)
    user.window.tabs.tabBar().setFocus()
    reached = []
    for _ in range(200):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        if (focused := QApplication.focusWidget()) is user.window.tabs.tabBar():
            return reached
        reached.append(focused)
    raise AssertionError("The Tab key is trapped.")


@pytest.mark.parametrize("panel", PANELS)
def test_every_control_has_a_name_and_the_tab_key_reaches_it(new_user, panel):
    user = new_user(panel)
    for view in REGISTRY.panel(panel).views:
        for preset in view.presets:
            page = user.open(panel, preset=preset.id).window.page
            controls = [
                each
                for kind in CONTROLS
                for each in user.visible(kind, within=page)
                if each.isEnabled()
            ]
            assert all(each.accessibleName() for each in controls), preset.id
            assert all(chart.accessibleDescription() for chart in user.visible(ChartView))
            reached = tab_round(user)
            assert not [each.accessibleName() for each in controls if each not in reached]
            tops = [
                each.mapTo(page, each.pos()).y() for each in reached if isinstance(each, QSlider)
            ]
            assert tops == sorted(tops)


@pytest.mark.parametrize("panel", PANELS)
def test_every_handle_moves_by_keyboard(new_user, panel):
    user = new_user(panel)
    arrows = Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Down
    for view in REGISTRY.panel(panel).views:
        user.open(panel, view.id)
        for chart in user.visible(ChartView):
            tried = set()
            for target in chart.targets():
                kind = target.name.rstrip("0123456789")
                if kind not in tried and target.move and kind != POINTER:
                    tried.add(kind)
                    for key in arrows:
                        QTest.keyClick(chart, key)
                        if user.settle().settings != view.defaults:
                            break
                    assert user.settings != view.defaults, (view.id, target.name)
                    user.keys("Ctrl+Z")
                QTest.keyClick(chart, Qt.Key.Key_Space)


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
            for c in QColor(colour).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


@pytest.mark.parametrize("dark", [False, True])
def test_text_meets_wcag_aa(dark):
    theme = Theme(dark)
    backgrounds = ("page", "side", "field", "tint", "note", "alarm")
    for text, background in itertools.product(("ink", "quiet", "accent"), backgrounds):
        assert contrast(theme.hex(text), theme.hex(background)) >= 4.5, (text, background)
    for role, background in itertools.product(ROLES, ("page", "side")):
        assert contrast(theme.text_colour(role), theme.hex(background)) >= 4.5, role
    for role in set(ROLES) - {"muted"}:
        assert contrast(theme.hex(role), theme.hex("page")) >= 3, role


@pytest.mark.parametrize(
    ("latex", "speech"),
    [
        (r"\hat\theta = \frac{k}{n}", "theta hat equals k over n"),
        (r"\sum_{i=1}^n x_i^2", "the sum from i equals 1 to n of x sub i squared"),
        (r"\sigma/\sqrt{n}", "sigma over the square root of n, end root,"),
    ],
)
def test_formulas_have_a_spoken_form(latex, speech):
    assert typeset(latex, False).speech == speech


def test_a_malformed_formula_stays_as_typed():
    assert typeset(r"\frac{1", False).svg == ""
