from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from tests.ui.data.test_trial import tick


def ticked(user, key):
    (listed,) = user.visible(QListWidget, key)
    items = map(listed.item, range(listed.count()))
    return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


def test_the_ticks_follow_the_settings_and_the_last_column_stays(user):
    user.open("ols", "columns", source="example", example="longley")
    user.open("ols", "columns", x=["gnp"], y="employed")
    tick(user, "gnp")
    assert ticked(user, "x") == ["gnp"]
    assert "At least one column" in user.message
    tick(user, "year")
    tick(user, "gnp × year")
    assert user.settings.interactions == (("gnp", "year"),)
    assert ticked(user, "interactions") == ["gnp × year"]
    user.keys("Ctrl+Z").finish_work()
    assert ticked(user, "interactions") == []
