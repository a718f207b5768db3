from estimgui.session.column_packs import ColumnPacks, read_packed
from estimgui.session.schema import SavedTable
from estimgui.tables.table import Table


def test_a_recovered_percentage_is_still_a_percentage(tmp_path):
    table = Table.from_columns({"forecast": ["70%", 0.2], "plain": [70, 0.2]})
    recovered = read_packed(tmp_path, SavedTable("T", ColumnPacks(tmp_path).write(table)))
    assert recovered.column("forecast").percentages.tolist() == [True, False]
    assert recovered.column("plain").percentages is None
