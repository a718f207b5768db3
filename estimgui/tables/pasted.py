"""Text laid out for the eye: lists in a sentence or in code, and tables printed by a program."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, zip_longest

from estimgui.tables.cells import is_number, is_word
from estimgui.tables.options import AmbiguousError
from estimgui.text.messages import InputError, Notice

LIST = Notice("list", "This looks like one list, so it was read as one column.")
_BULLETS = Notice(
    "bullets", "Every line starts with a dash, which was read as a bullet, not a minus."
)
_CUT_SHORT = Notice(
    "cut_short", "This printout leaves out part of its table; save it as CSV instead."
)

_BULLET = re.compile(r"\s*(?:[-–*•·][ \t]|•)\s*")
_LABEL = re.compile(r"([^\W\d][\w .()%/]{0,80}?) *(?::\s|<-|=)\s*")
_BRACKETS = re.compile(r"(?:(?:np\.)?array\(\[|c\(|[\[{])([^][(){}]+)(?:\]\)|[\])}]);?")
_R_INDEX = re.compile(r"(?m)^(?:## |#> )? *\[\d+\] ")
_KNITTED = re.compile(r"^(?:##|#>) ")
_RULE = re.compile(r"(?=.*(?:--|==|\| ?:-|\|-:?\|))(?=.*\||(?=.*\+).{7})[-=+|:\s]+")
_COMMAS_THEN_SEMICOLONS = re.compile(r"[^;]*,[^;]*;+\s*")
_FACTOR = re.compile(r"\s*1\.0e[-+]\d+ \*\s*")
_LATEX_ROW = re.compile(r"&[^&]*\\\\\s*(?:\\[a-z]+\s*)?$")
_MINITAB = re.compile(r"\W*(?:C\d+(?:-[TD])?[\s,;]*)+")
_BOX = re.compile(r"\s*\+-+\+\s*")
_OMITTED = re.compile(r"\[\d+ rows x \d+ columns\]\s*|# . .*\d+ more (?:row|variable).*\s*")
_CONSOLE = re.compile(
    rf">(?:>>)?(?: [A-Za-z][\w.]*(?:\(.*\))?)?\s*|# A tibble: .*\s*|(?:\s+<[a-z]{{3,4}}>)+\s*"
    rf"|{_OMITTED.pattern}"
)


def as_list(lines: list[str], is_told: bool) -> tuple[list[str], list[Notice]] | None:
    """The name, if any, and the numbers. `is_told` says that no comma parts two digits."""
    lines = [line.strip() for line in lines if line.strip()]
    if not lines:
        return None
    has_name = (
        len(lines) > 1 and lines[0][0].isalpha() and not re.search(r"<-|[=:] *\S|\(\W*\d", lines[0])
    )
    name, lines = (lines[0], lines[1:]) if has_name else ("", lines)
    if len(lines) > 1 and all(map(_BULLET.match, lines)):
        items, said = list(map(_without_bullet, lines)), _bullet_notices(lines[0])
        return (_lines(name, items), said) if all(map(is_number, items)) else None

    text = "\n".join(lines)
    if "\t" in text:
        return None
    if not name and (label := _LABEL.match(text)):
        name, text = label[1], text[label.end() :]
    if code := _BRACKETS.fullmatch(text):
        text = code[1] if ";" in code[1] else code[1].replace(",", " ")
    text, indexes = _R_INDEX.subn("", text)
    text = re.sub(r",? (?:and|und|et) (?=\S+$)", "; " if ";" in text else ", ", text)
    text = re.sub(r"(?<=\d)\.$", "", text)
    parting = r"\s*;\s*" if ";" in text else r",\s+|,$" if re.search(r",\s", text) else " +"
    rows = [list(filter(None, re.split(parting, line.strip()))) for line in text.split("\n")]
    items = [item for row in rows for item in row]
    if not (code or indexes):
        names = len(re.split(rf"[,;]\s*|{parting}", name)) if has_name else 1
        if len(rows[0]) < names + 2 or not _is_one_run(text, rows):
            return None
    if any(map(is_word, items)) or not any(map(is_number, items)):
        return None
    joined = [item for item in items if "," in item]
    if "," in parting and 0 < len(joined) < len(items) and not is_told:
        raise AmbiguousError(
            f"In this list, {joined[0]} could be one number or two",
            "separator",
            {"It is one number": "", "It is two numbers": ","},
        )
    return _lines(name, items), [LIST]


def as_named_lists(lines: list[str]) -> list[list[str]] | None:
    """The rows of a table with one column for each line such as `A: 12, 15`."""
    lists = []
    for line in filter(None, map(str.strip, lines)):
        if not (label := _LABEL.match(line)):
            return None
        text = line[label.end() :]
        text = code[1].replace(",", " ") if (code := _BRACKETS.fullmatch(text)) else text
        items = re.split(r"\s*;\s*|,?\s+(?:and\s+)?", text.strip().rstrip("."))
        if len(items) < 2 or not all(map(is_number, items)):
            return None
        lists.append([label[1], *items])
    if len(lists) < 2:
        return None
    return [list(row) for row in zip_longest(*lists, fillvalue="")]


def _without_latex(line: str) -> str:
    line = re.sub(r"\\(?:hline|[a-z]+rule|cline\{.*?\})|\\\\\s*$", "", line.strip())
    if "&" not in line:
        return "\n"
    cells = (
        re.sub(r"\\[a-zA-Z]+|(?<!\\)[{}$]|\\,|\\", "", cell).strip()
        for cell in re.split(r"(?<!\\)&", line)
    )
    return "\t".join(cells) + "\n"


def _without_bullet(line: str) -> str:
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _bullet_notices(line: str) -> list[Notice]:
    return [_BULLETS] if line.lstrip()[0] in "-–" else []


def _lines(name: str, items: list[str]) -> list[str]:
    return [text for text in (name.rstrip(":"), *items) if text]


def _is_one_run(text: str, rows: list[list[str]]) -> bool:
    """Whether the lines are one list that wraps, and not the rows of a table."""
    *full, last = rows
    if all(map(is_number, text.split("\n"))):  # 98 102 110 105 may be one large number.
        is_like = len(rows[0]) > 3 and all(len(row[0]) > 1 for row in rows)
        if not is_like or re.search(r"\b0", text):
            return False
    if full and re.search(r";\d", text):  # A spreadsheet wrote it, so the last cells are empty.
        return False
    runs_on = len(re.findall(r"[,;]\n", text)) == len(full) and text[-1] not in ",;"
    falls_short = ";" not in text and all(len(row) == len(rows[0]) > len(last) for row in full)
    return runs_on or (falls_short and len(rows) < 40)


def undecorate(
    head: list[str], rest: Iterator[str]
) -> tuple[list[str], Iterator[str], list[Notice]]:
    """The lines without rules, prompts and padding. Each keeps its place, and so its number."""
    filled = [line for line in head if line.strip()]
    if factor := next(filter(_FACTOR.fullmatch, filled[:3]), None):
        raise InputError(
            f"This printout scales every number by {factor.strip()[:-2]}; save it as CSV instead."
        )
    steps: list[Callable[[str], str]] = []
    notices = [_CUT_SHORT] if any(map(_OMITTED.fullmatch, filled[-3:])) else []
    if sum(bool(_LATEX_ROW.search(line)) for line in filled) > 1:
        steps.append(_without_latex)
        filled = [line for line in map(_without_latex, filled) if line.strip()]
    if len(filled) > 2 and _MINITAB.fullmatch(filled[0]) and all(map(is_word, filled[1].split())):
        head = ["\n" if line == filled[0] else line for line in head]
        filled = filled[1:]
    if len(filled) > 100 and all(map(_BULLET.match, filled[1:])):
        steps.append(_without_bullet)
        notices += _bullet_notices(filled[1])
    if filled and re.match(r"(array\()?\[\[", filled[0]):
        steps.append(lambda line: re.sub(r"^array\(|\[|\]+[,)]?", " ", line))
    # A spreadsheet that parts cells by semicolons has saved each line of a CSV file as one cell.
    is_resaved = all(map(_COMMAS_THEN_SEMICOLONS.fullmatch, filled))
    if is_resaved and not any(is_number(line.rstrip("; \n")) for line in filled[:1]):
        steps.append(lambda line: re.sub(r";+(?=\s*$)", "", line))
    if all(map(_KNITTED.match, filled)):
        steps.append(lambda line: _KNITTED.sub("", line))
        filled = list(map(steps[-1], filled))
    if any(map(_RULE.fullmatch, filled[:10])):
        steps.append(lambda line: "\n" if _RULE.fullmatch(line) else line)
    if any(map(_BOX.fullmatch, filled[:3])) and all(line.count("|") <= 2 for line in filled):
        steps.append(lambda line: line.replace("|", " "))
    if any(map(_CONSOLE.fullmatch, filled[:1] + filled[-3:])):
        steps.append(lambda line: "\n" if _CONSOLE.fullmatch(line) else line)
    if width := _padded_width(filled):
        steps.append(lambda line: _unpad(line, width))
    if _lacks_corner(head[:2]):
        head = [f",{head[0]}", *head[1:]]
    for step in steps:
        head, rest = list(map(step, head)), map(step, rest)
    return head, rest, notices


def _lacks_corner(lines: list[str]) -> bool:
    """R quotes its row numbers, which tells them from a number split at a decimal comma."""
    if len(lines) < 2 or not re.match(r'"\d+",', lines[1]) or not lines[0].startswith('"'):
        return False
    names, cells = (re.sub(r'"[^"]*"', "", line).count(",") for line in lines)
    return cells == names + 1 and not lines[1].rstrip().endswith(",")


def _padded_width(lines: list[str]) -> int:
    """The number of columns, if extra tabs were typed to line them up; otherwise 0."""
    if len({line.count("\t") for line in lines}) < 2 or any(line[0] == "\t" for line in lines):
        return 0
    widths = {len(re.split(r"\t+", line.strip())) for line in lines}
    is_padded = len({line.strip().count("\t") for line in lines}) > 1
    return widths.pop() if is_padded and len(widths) == 1 else 0


def _unpad(line: str, width: int) -> str:
    cells = re.split(r"\t+", line.strip())
    return "\t".join(cells) + "\n" if len(cells) == width else line


def frame_edges(head: list[str]) -> list[int]:
    """Where cells end, if they stand flush right beside unnamed row labels, as in R and pandas."""
    head = [line.rstrip() for line in head if line.strip()]
    if len(head) < 2 or head[0][0] != " " or len(set(map(len, head))) > 1:
        return []
    ends = [{match.end() for match in re.finditer(r"\S+", line)} for line in head]
    edges = sorted(set.intersection(*ends))
    names, *rows = (_cut(line, edges) for line in head)
    cells = [cell for row in (names, *rows) for cell in row if " " in cell]
    is_merged = any("  " in cell or all(map(is_number, cell.split())) for cell in cells)
    has_labels = not names[0] and all(row[0] for row in rows)
    is_other = any(map(is_number, names)) or re.search(r'["\t|]|[,;] ', head[0])
    return edges if has_labels and not is_merged and not is_other else []


def split_frame(lines: Iterator[str], edges: list[int]) -> Iterator[list[str]]:
    return (_cut(line, edges) or line.split() for line in lines)


def _cut(line: str, edges: list[int]) -> list[str]:
    """A label and the cells that end at the edges; nothing if the line does not fit them."""
    line = line.rstrip()
    if len(line) != edges[-1] or any(line[e - 1] == " " or line[e : e + 1].strip() for e in edges):
        return []
    first, *cells = (line[start:end] for start, end in pairwise([0, *edges]))
    label, _, cell = first.rpartition("  " if "  " in first else " ")
    if not label.strip() and first.lstrip()[:1].isdigit():  # A row's number may be padded too.
        label, _, cell = cell.rpartition(" ")
    return [text.strip() for text in (label, cell, *cells)]
