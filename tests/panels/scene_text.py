"""A view's output as a few lines of text, rounded so that every machine writes the same."""

import re
from dataclasses import MISSING, fields

import numpy as np

from estimgui.scene import marks as m
from estimgui.scene.scene import Play, Split

ROWS_SHOWN = 6
CELL_LENGTH = 40
ROUNDING_ERROR = 1e-9
_TINY = re.compile(r"[-−]?(?:[\d.]+ ?× ?10⁻[¹²³][⁰¹²³⁴⁵⁶⁷⁸⁹]|[\d.]+e[-−][123]\d)")
_STYLE = {"role", "label", "line", "weight", "opacity", "size", "side"}


def _number(value, scale=0.0):
    """Three digits; rounded twice, so that 0.1235 with a rounding error has one spelling."""
    if abs(value) < ROUNDING_ERROR * max(scale, 1e-3):
        return "0"
    return f"{float(f'{value:.7g}'):.3g}"


def _array(values):
    """The count and extent. `~` is the mean with later items weighing more: it tells the order."""
    values = np.asarray(values, dtype=float)
    finite = values[np.isfinite(values)]
    if values.size <= 3:
        return ",".join(_number(v, np.abs(finite).max(initial=0)) for v in values.flat) or "none"
    count = "×".join(map(str, values.shape))
    if not finite.size:
        return f"[{count}] undefined"
    scale = np.abs(finite).max()
    low, high = _number(finite.min(), scale), _number(finite.max(), scale)
    if low == high:
        return f"[{count}]{low}"
    leaning = np.average(finite / scale, weights=np.arange(1, finite.size + 1)) * scale
    return f"[{count}]{low}..{high}~{_number(leaning, scale)}"


def _mark(mark):
    words = [type(mark).__name__, mark.role, *([f'"{mark.label}"'] if mark.label else [])]
    for field in fields(mark):
        name, value = field.name, getattr(mark, field.name)
        if name in _STYLE or value is None:
            continue
        if isinstance(value, str | bool):
            if field.default is MISSING or value != field.default:
                words.append(f"{name}={value!r}")
        elif callable(value):
            words.append(name)
        else:
            words.append(f"{name}={_array(value)}")
    if isinstance(mark, m.HeatMap | m.Contours):
        corners = np.asarray(mark.z)[[0, 0, -1, -1], [0, -1, 0, -1]]
        words.append(f"corners={_array(corners[:2])}/{_array(corners[2:])}")
    return " ".join(words)


def _axis(axis):
    words = [f'"{axis.label}"', *([_array(axis.span)] if axis.span else [])]
    words += [flag for flag in ("log", "whole") if getattr(axis, flag)]
    return " ".join([*words, *([_cells(axis.categories[:12])] if axis.categories else [])])


def _cells(cells):
    return " | ".join(c if len(c) <= CELL_LENGTH else c[:CELL_LENGTH] + "…" for c in cells)


def _pane(pane):
    if isinstance(pane, Split):
        yield "row" if pane.across else "stack"
        yield from (f"  {line}" for item in pane.items for line in _pane(item))
    elif isinstance(pane, m.Chart):
        yield f'chart {pane.id} "{pane.title}"' + (f" ({pane.hint})" if pane.hint else "")
        yield f"  x {_axis(pane.x)}; y {_axis(pane.y)}"
        yield from (f"  {_mark(mark)}" for mark in pane.marks)
    else:
        rows = list(pane.rows)
        yield f'table {pane.id} "{pane.title}", {len(rows)} rows'
        if len(rows) > ROWS_SHOWN + 2:
            rows = [*rows[: ROWS_SHOWN - 3], ["…"], rows[-1]]
        yield from (f"  {_cells(row)}" for row in (pane.header, *rows, pane.footer) if row)


def _lines(output):
    scene = output.scene
    yield f"sentence: {scene.sentence}"
    for each in scene.headlines:
        note = f" ({each.note})" if each.note else ""
        yield f"headline {each.id or '-'}: {each.label} = {each.value}{note}"
    yield from (f"notice {notice.id}: {notice.text}" for notice in output.notices)
    for each in scene.actions:
        if isinstance(each, Play):
            yield f"button: {each.label} ({each.key} from {each.first} to {each.last})"
        else:
            yield f"button: {each.label}" + ("" if each.enabled else " (disabled)")
    yield from _pane(scene.layout)


def scene_text(output):
    return _TINY.sub("<tiny>", "".join(f"{line.rstrip()}\n" for line in _lines(output)))
