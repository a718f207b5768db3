from estimgui.scene.hiding import without_answer
from estimgui.scene.marks import Axis, Chart, Curve
from estimgui.scene.scene import Scene


def test_an_axis_that_only_the_answer_spanned_keeps_its_range():
    marks = [Curve([0, 1], [12, 18], fit=False), Curve([0, 1], [10, 20], answer=True)]
    chart = without_answer(Scene(Chart("c", "", Axis("x"), Axis("y"), marks), [], [])).layout
    assert len(chart.marks) == 1
    assert min(chart.y.include) <= 10 < 20 <= max(chart.y.include)
