"""A list of numbers as someone types it."""

import re

from estimgui.tables.cells import is_number, tidy, to_number
from estimgui.tables.table import check_size
from estimgui.text.messages import InputError

_CORRECTION = (
    "put spaces between the numbers, use a decimal point and leave out thousands separators"
)


def parse_list(text: str) -> list[float]:
    """Numbers parted by spaces, new lines, semicolons or commas, with either decimal mark."""
    text = tidy(text)
    if wrapped := re.fullmatch(r"(?s)(?:c?\(|[\[{])([^()]*)[\])}]", text):
        text = wrapped[1]
    pieces = re.split(r"[; \t\r\n]+", text)
    words = [word for piece in pieces if (word := tidy(piece).strip(","))]
    check_size(len(words), 1)
    joined = [word for word in words if "," in word]
    mark = "."
    if joined and all(map(is_number, joined)):
        # 1,5 2,5 has decimal commas; a lone 1,5, or one in "1,5, 2", could be two numbers.
        listed = len(words) == 1 or any(p.endswith(",") or p.startswith(",") for p in pieces)
        marks = [m for m in ".," if all(to_number(word, m) is not None for word in words)]
        if listed or (len(marks) != 1 and all(map(is_number, words))):
            raise _unclear(joined[0])
        mark = marks[0] if marks else ","
    elif joined:
        unclear = [w for w in joined if re.search(r",0\d", w) or (is_number(w) and w != words[-1])]
        if unclear:
            raise _unclear(unclear[0])
        words = [part for word in words for part in word.split(",") if part]
    numbers = []
    for word in words:
        if (number := to_number(word, mark)) is None:
            raise InputError(f"{word[:30]!r} is not a number; correct it or take it out.")
        numbers.append(number)
    return numbers


def _unclear(word: str) -> InputError:
    return InputError(f"The comma in {word[:30]!r} can be read in two ways; {_CORRECTION}.")
