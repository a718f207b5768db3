"""Answering a lesson's questions through the real widgets."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLineEdit, QPlainTextEdit, QRadioButton

from estimgui.ui.plot.chart_view import ChartView
from tests.driver import LEFT

TICK = QPoint(8, 8)


def room(user):
    return user.window.shell.lessons


def give_id(user, student):
    field = user.dialog(QInputDialog).findChild(QLineEdit)
    QTest.keyClicks(field, student)
    QTest.keyClick(field, Qt.Key.Key_Return)
    return user.finish_work()


def check(user):
    return user.press("Check").finish_work() and room(user).playback.card.feedback.toPlainText()


def choose(user, index):
    QTest.mouseClick(user.visible(QRadioButton, within=room(user).playback.card)[index], LEFT)
    return check(user)


def type_number(user, text):
    field = user.visible(QLineEdit, "answer")[0]
    field.selectAll()
    QTest.keyClicks(field, text)
    return check(user)


def place_guess(user, question, value):
    chart = next(each for each in user.visible(ChartView) if each.chart.id == question.chart)
    x, y = chart.frame.x, chart.frame.y
    at = [sum(x.bounds) / 2, sum(y.bounds) / 2]
    at[question.axis == "y"] = float((y if question.axis == "y" else x).pixels(value))
    assert chart.frame.holds(*at), "The right answer is off the plot."
    user.trace(chart.viewport(), [at])
    return check(user)


def essay(user):
    return user.visible(QPlainTextEdit, "answer")[0]


def write(user, text):
    QTest.keyClicks(essay(user), text)
