"""Files of statistics programs, which name their columns and declare their missing values."""

import io
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from estimgui.tables.cells import Raw, raw_cell
from estimgui.tables.questions import ColumnNotice
from estimgui.tables.table import MAX_ROWS, check_size
from estimgui.text.messages import InputError

_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_ARFF = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\n]*\n)*+@relation\s")
_DAMAGED = "This SPSS or Stata file is damaged; save it again, or as CSV."
_FROM_R = 'This is an R data file; in R, save the table with write.csv(x, "data.csv").'
EXPORT_ADVICE = {
    **dict.fromkeys((".rds", ".rda", ".rdata"), _FROM_R),
    ".jasp": "This is a JASP file; in JASP, choose Export Data in the main menu, and save as CSV.",
    ".omv": "This is a jamovi file; in jamovi, choose Export in the main menu, and save as CSV.",
}
"""By suffix, for the files that cannot be read."""


@dataclass(frozen=True)
class Variables:
    cells: dict[str, list[Raw]]
    notices: tuple[ColumnNotice, ...] = ()


def read_variables(data: bytes, types: Mapping[str, str]) -> Variables | None:
    """None for any other kind of file."""
    if data.startswith(_SPSS) or _STATA.match(data):
        return _spss_or_stata(data, types)
    return _arff(data) if _ARFF.match(data) else None


def _spss_or_stata(data: bytes, types: Mapping[str, str]) -> Variables:
    import pyreadstat

    read: Any = pyreadstat.read_sav if data.startswith(_SPSS) else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(data), output_format="dict", metadataonly=True)
        check_size(about.number_rows or 0, about.number_columns)
        columns, about = read(io.BytesIO(data), output_format="dict", row_limit=MAX_ROWS + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(_DAMAGED) from error
    cells, notices = {}, []
    for name, values in columns.items():
        if not name:
            raise InputError(_DAMAGED)
        cells[name] = codes = [raw_cell(value) for value in values]
        labels = {"": "", **about.variable_value_labels.get(name, {})}
        # A scale with labels only at its ends stays a column of numbers.
        if types.get(name) != "number" and labels.keys() >= set(codes):
            cells[name] = [labels[code] for code in codes]
        if label := about.column_names_to_labels.get(name):
            notices.append(ColumnNotice("label", f"Column {name!r} is labelled {label!r}.", name))
    return Variables(cells, tuple(notices))


def _arff(data: bytes) -> Variables:
    from scipy.io import arff

    try:
        records, about = arff.loadarff(io.StringIO(data.decode("utf-8-sig", "replace"), None))
    except (arff.ArffError, NotImplementedError, ValueError, IndexError, StopIteration) as error:
        raise InputError(
            "This ARFF file is damaged or sparse, or has string attributes or accented values; "
            "in Weka, save it as CSV."
        ) from error

    def cell(value: object) -> Raw:
        if isinstance(value, bytes):
            return "" if value == b"?" else value.decode()
        return "" if isinstance(value, float) and math.isnan(value) else raw_cell(value)

    return Variables({name: list(map(cell, records[name].tolist())) for name in about.names()})
