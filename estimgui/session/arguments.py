r"""Settings as `--set` words, in a form that a POSIX shell, cmd and PowerShell all pass on.

The three agree only on double quotes, and each acts on a few characters even there. Those
characters are written as in JSON, `\u0024` for `$`, and it is estimgui that turns them back.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from estimgui.model.common.predictors import Interactions
from estimgui.model.settings import Settings
from estimgui.model.sources import ColumnsChoice
from estimgui.tables.table import Cell
from estimgui.text.messages import InputError
from estimgui.text.typed_numbers import AmbiguousNumberError, list_items, read_number

_SPECIAL = r"""["$`\\%!“”„\x00-\x1f\x7f-\x9f\u2028\u2029]|^\s|\s$"""
_MISSING = ("NA", "")


def escaped(text: str, also: str = "") -> str:
    pattern = f"{_SPECIAL}|{also}" if also else _SPECIAL
    return re.sub(pattern, lambda found: f"\\u{ord(found[0]):04x}", text)


def unescaped(text: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), text)


def quoted(word: str) -> str:
    """Windows PowerShell would take a bare comma for an array."""
    return word if re.fullmatch(r"[\w=./+-]+", word, re.ASCII) else f'"{word}"'


def pairs_for(values: Mapping[str, object]) -> Iterator[str]:
    """What `read_pairs` and `with_column_lists` turn back into the values."""
    for key, value in values.items():
        if isinstance(value, Mapping) and value:
            for name, given in value.items():
                cells = given if isinstance(given, list) else [given]
                yield f"{key}.{escaped(name, '=')}={','.join(map(_cell_text, cells))}"
        elif isinstance(value, list):
            yield f"{key}={','.join(_item_text(item, '[,;]|') for item in value)}"
        else:
            yield f"{key}={_item_text(value)}"


def _item_text(value: object, separators: str = "") -> str:
    if isinstance(value, list):
        return ":".join(_item_text(item, separators + ":|") for item in value)
    if isinstance(value, str):
        return escaped(value, separators + r"^[\[{]|^n(?=ull$)")
    return json.dumps(value).removesuffix(".0")


def _cell_text(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "NA" if cell is None else _item_text(cell)
    with suppress(InputError):
        if _cell(cell) == cell:
            return escaped(cell, "[,;]")
    return escaped(cell, "[,;]|^.")


def _cell(text: str) -> Cell:
    try:
        return None if text in _MISSING else read_number(text)
    except AmbiguousNumberError:
        raise
    except InputError:
        return unescaped(text)


def read_pairs(pairs: Iterable[str]) -> dict[str, object]:
    """Text is left as it was typed, until the view says which settings are lists of columns."""
    asked, tables = dict[str, object](), dict[str, dict[str, list[Cell]]]()
    for pair in pairs:
        name, equals, text = pair.partition("=")
        key, is_column, column = name.strip().partition(".")
        if not equals:
            raise InputError(f"--set needs KEY=VALUE, not {pair!r}.")
        if is_column:
            asked[key] = table = tables.setdefault(key, {})
            table[unescaped(column)] = [_cell(item) for item in list_items(text)]
        elif text.startswith(("[", "{")) or text == "null":
            try:
                asked[key] = json.loads(text)
            except (ValueError, RecursionError):
                raise InputError(
                    f"{key} is not valid JSON: {text[:60]}; write a list as {key}=a,b."
                ) from None
        else:
            asked[key] = text
    return asked


def with_column_lists(
    asked: Mapping[str, object], settings: type[Settings], columns: Collection[str]
) -> dict[str, object]:
    """`a,b` is two columns where several are due, unless `columns` has only one so named."""
    known = {*columns, *(name for v in asked.values() if isinstance(v, Mapping) for name in v)}

    def read(key: str, text: str) -> object:
        if text and isinstance(settings.declared.get(key), Interactions):
            return [[unescaped(n.strip()) for n in pair.split(":")] for pair in text.split(",")]
        if not (text and isinstance(settings.declared.get(key), ColumnsChoice)):
            return unescaped(text)
        names = [unescaped(name.strip()) for name in text.split(",")]
        return [text] if text in known and not known.issuperset(names) else names

    return {key: read(key, v) if isinstance(v, str) else v for key, v in asked.items()}
