"""A lesson's Markdown and LaTeX as plain text, for feedback files and spreadsheets."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from estimgui.lessons.slots import MATH

_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303"}
_RAISED = dict(zip("0123456789−+n′″*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ′″*", strict=True))
_LOWERED = dict(zip("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", strict=True))
_SCRIPTS = "".join([*_ACCENTS.values(), *_RAISED.values(), *_LOWERED.values()])
_SIGNS = frozenset("=≈≠<>≤≥∝∼~→←⇒∈∣+−±×·⋅")
_GAP = "\N{EM SPACE}"
_OPENINGS, _CLOSINGS = _SIGNS | set(f"([{{,;\n{_GAP}"), _SIGNS | set(f")]}},;.\n{_GAP}")
_SIMPLE = re.compile(rf"√?(?:[\d.,]+|[A-Z]{{2,}}|[^\W\d](?:_[^\W_]+)?|\([^()]*\))[{_SCRIPTS}]*")
"""What needs no brackets above or below a fraction bar."""
_LITERAL = re.compile(rf"\\(?P<sign>[!-/:-@\[-`{{-~])|`(?P<code>[^`]+)`|{MATH.pattern}", re.DOTALL)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*])(.+?)(?<=[^\s*])\1(?![\w*])")
_HELD = "\ue000"


def _bracketed(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _script(text: str, signs: dict[str, str], mark: str) -> str:
    if set(tight := text.replace(" ", "")) <= signs.keys():
        return "".join(signs[each] for each in tight)
    return f"{mark}{text if mark == '_' and text.isalnum() else _bracketed(text)} "


def _row(node: Element) -> str:
    """A fraction or a root that is a factor gets brackets, and a sign between terms spaces."""
    children = [each for each in node if each.text != "&"]
    parts, written = [_linear(each) for each in children], ""
    for place, (child, part) in enumerate(zip(children, parts, strict=True)):
        before = written.rstrip(" ")[-1:] or "("
        before = "(" if before == "|" and written.count("|") % 2 else before
        after = "".join(parts[place + 1 :]).lstrip(" ")[:1] or ")"
        is_fraction = child.tag == "mfrac" and not child.get("linethickness")
        if (after not in _CLOSINGS and child.tag == "msqrt") or (
            is_fraction and not (before in _OPENINGS and after in _CLOSINGS)
        ):
            part = f"({part})"
        elif part in _SIGNS and not (part in "−+±" and before in _OPENINGS):
            part = f" {part} "
        elif child.tag in ("mi", "mo") and len(part) > 1 and part.isalpha():  # Such as ln.
            part = " " * (before not in _OPENINGS) + part + " " * (after != "(")
        elif part == "," and child.tag == "mo" and len(children) > 1:
            part = ", "
        written += part
    return written


def _linear(node: Element) -> str:
    if node.tag in ("math", "mrow", "mstyle", "mtd"):
        return _row(node)
    parts = [_linear(child).strip() for child in node if node.tag != "msqrt"]
    match node.tag, parts:
        case "mspace", _:
            is_wide = node.get("width") in ("1em", "2em")
            return "\n" if node.get("linebreak") else _GAP if is_wide else " "
        case "mfrac", [top, bottom] if node.get("linethickness") == "0":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            return f"{_bracketed(top)}/{_bracketed(bottom)}"
        case "msqrt", _:
            return "√" + _bracketed(_row(node).strip())
        case "mroot", [base, index]:
            return f"{_bracketed(base)}^(1/{_bracketed(index)}) "
        case "mover", [base, above] if above in _ACCENTS:
            return "".join(each + _ACCENTS[above] * each.isalnum() for each in base)
        case "msub" | "munder", [base, below]:
            return base + _script(below, _LOWERED, "_")
        case "msup" | "mover", [base, above]:
            is_whole = node[0].find(".//mfrac") is None or base.endswith(")")
            return (base if is_whole else f"({base})") + _script(above, _RAISED, "^")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, _LOWERED, "_").rstrip() + _script(above, _RAISED, "^")
        case "mtable", _:
            return "; ".join(parts)
    return " ".join(parts) or node.text or ""


@lru_cache(maxsize=4096)
def _formula(latex: str) -> str:
    from latex2mathml.converter import convert

    try:
        mathml = re.sub(r' xmlns="[^"]*"', "", convert(latex)).replace(">&<", ">&amp;<")
        text = _linear(fromstring(mathml))
    except Exception:  # Malformed LaTeX raises a dozen unrelated types.
        return latex
    return re.sub(r" (?=[)\],/])", "", re.sub(r"[ \xa0]+", " ", text)).strip()


def with_plain_formulas(text: str) -> str:
    """For the answers of a choice, which are plain text apart from their formulas."""
    return MATH.sub(lambda found: _formula(found[0].strip("$")), text)


def plain_text(markdown: str) -> str:
    """Lists and tables stay as they were typed, which is readable."""
    held: list[str] = []

    def hold(found: re.Match[str]) -> str:
        held.append(found["sign"] or found["code"] or with_plain_formulas(found[0]))
        return _HELD

    text = re.sub(r"(?m)^#{1,6} ", "", _LITERAL.sub(hold, markdown.replace(_HELD, "")))
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    return re.sub(_HELD, lambda _: held.pop(0), text)
