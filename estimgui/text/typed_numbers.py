"""Numbers as people type them, and as the app prints them. A point is a decimal mark."""

import math
import re
import unicodedata

from estimgui.text.messages import InputError

_LONGEST = 400
_SIGNS = str.maketrans("−–⁄’⁻⁺", "--/'-+")
_POWER = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
_ONE_CHARACTER_FRACTION = re.compile("[¼-¾⅐-⅞]")
_PLAIN = re.compile(r"\d+[.,]?\d*|[.,]\d+")
_GROUPED = re.compile(r"([1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")
_TERM = re.compile(
    r"(?P<sign>[+-]?) ?(?P<digits>[\d.,' ]*?) ?"
    r"(?:(?:e|[x×*·⋅] ?10 ?(?:\^|\*\*)) ?\(?(?P<power>[+-]?\d+)\)?)?"
    r" ?(?P<percent>%|per ?cent)?"
)
_POWER_OF_TEN = re.compile(r"^[+-]? ?(?=10 ?(?:\^|\*\*))")
_MIXED = re.compile(r"([+-]?) ?(\d+) (\d+) ?/ ?(\d+)")


class AmbiguousNumberError(InputError):
    """The text is either of two numbers, and only its writer knows which."""

    def __init__(self, text: str, readings: list[float]) -> None:
        self.readings = readings
        # Without a thousands mark or a decimal comma, each is also the way to type it.
        one, other = (f"{reading:.15g}" for reading in readings[:2])
        super().__init__(
            f"“{text.strip()}” can mean {one} or {other}; type {one} or {other} to say which."
        )


def read_number(text: str, *, whole: bool = False) -> float:
    """`0.7`, `0,7`, `70%`, `7/10`, `1 1/2`, `4×10⁻⁵`, `1,250.4`, `1 250` or `0.7 ± 0.1`.

    `1,500` is refused as ambiguous, unless a `whole` number is due.
    """
    found = _readings(text, ",")
    if not whole:
        found += _readings(text, "")
    else:
        # 10.000 is a whole number either way, but 1.500 is one only with a thousands mark.
        found += [each for each in _readings(text, ",.") if each.is_integer()]
        found = [each for each in found if each.is_integer()] or found
    if not (found := list(dict.fromkeys(found))):
        shown = text.strip() if len(text) <= 60 else f"{text[:60]}…"
        raise InputError(
            f"“{shown}” cannot be read as one number. Type a number, such as 0.7, 70% or 7/10."
        )
    if len(found) > 1:
        raise AmbiguousNumberError(text, found)
    return found[0]


def typed_number(text: str) -> float | None:
    """For text that need not be a number. A field uses `read_number`, and shows its refusal."""
    try:
        return read_number(text)
    except InputError:
        return None


def list_items(text: str) -> list[str]:
    """`1.5,2`, or with decimal commas `1,5;2`."""
    return [item.strip() for item in text.split(";" if ";" in text else ",")] if text else []


def _readings(text: str, thousands: str) -> list[float]:
    """`thousands` holds the marks that group digits where they could also be decimal marks."""
    if len(text) > _LONGEST:
        return []
    value, has_error, error = _simplified(text).partition("±")
    if has_error and _term(error, thousands) is None:
        return []
    top, is_fraction, bottom = value.partition("/")
    over, under = _term(top, thousands), _term(bottom, thousands) if is_fraction else 1.0
    found = [over / under] if over is not None and under else []
    if (mixed := _MIXED.fullmatch(value.strip())) and int(mixed[3]) < int(mixed[4]):
        found.append(float(f"{mixed[1]}1") * (float(mixed[2]) + int(mixed[3]) / int(mixed[4])))
    return [each for each in found if math.isfinite(each)]


def _simplified(text: str) -> str:
    """With ASCII digits, `^` before a power and single spaces."""
    text = _ONE_CHARACTER_FRACTION.sub(r" \g<0>", _POWER.sub(r"^\g<0>", text))
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    # Compatibility forms would also turn a subscript or a circled digit into one more digit.
    text = re.sub(r"[⁰¹²³⁴-⁹¼-¾⅐-⅞！-～]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    return " ".join(text.translate(_SIGNS).lower().replace("+/-", "±").split())


def _term(text: str, thousands: str) -> float | None:
    if not (term := _TERM.fullmatch(_POWER_OF_TEN.sub(r"\g<0>1x", text.strip()))):
        return None
    digits, power = term["digits"], term["power"]
    grouped, plain = _GROUPED.fullmatch(digits), _PLAIN.fullmatch(digits)
    if grouped and (not plain or (grouped[2] in thousands and not power)):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"
    elif not plain:
        return None
    value = float(f"{term['sign']}{digits.replace(',', '.')}e{power or 0}")
    return value / 100 if term["percent"] else value
