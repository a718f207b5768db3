import pytest

from estimgui.ui.controls.typed_dialog import TypedDialog
from estimgui.ui.data.preview import ImportPreview
from tests.driver import wait_until


@pytest.mark.parametrize(
    ("cells", "answer", "expected"),
    [
        (["2", "<1", "5", "9"], "Use the limit", [2, 1, 5, 9]),
        (["2", "-99", "5", "9"], "Read -99 as missing", [2, None, 5, 9]),
        (["1,250", "2,500", "776", "3,125"], "Decimal point: it is 1250", [1250, 2500, 776, 3125]),
    ],
)
def test_the_questions_of_the_reader_are_asked(user, cells, answer, expected):
    before = user.open("ols", source="typed").settings
    (dialog := TypedDialog(user.store, user.window)).open()
    dialog.text.setPlainText("x\ty\n" + "".join(f"{x}\t{y}\n" for x, y in enumerate(cells)))
    user.press("OK", dialog).finish_work()
    assert user.settings == before
    preview = user.dialog(ImportPreview)
    user.press(answer, preview)
    wait_until(preview.use.isEnabled, 20)
    user.press("Use this table", preview)
    assert user.settings.typed.table.column("y").cells() == expected
    assert user.store.session.table is None
