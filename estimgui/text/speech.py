"""A formula's spoken form, from its MathML."""

import unicodedata
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

_WORDS = {
    "=": "equals",
    "+": "plus",
    "−": "minus",
    "-": "minus",
    "±": "plus or minus",
    "×": "times",
    "·": "times",
    "⋅": "times",
    "/": "over",
    "≈": "is about",
    "<": "is less than",
    ">": "is greater than",
    "≤": "is at most",
    "≥": "is at least",
    "≠": "is not",
    "∝": "is proportional to",
    "~": "is distributed as",
    "∼": "is distributed as",
    "∣": "given",
    "|": "bar",
    "‖": "double bar",
    "←": "becomes",
    "→": "goes to",
    "⇒": "so",
    "∑": "the sum",
    "∏": "the product",
    "∫": "the integral",
    "∂": "partial",
    "∇": "the gradient of",
    "∈": "in",
    "∞": "infinity",
    "ℓ": "ell",
    "′": "prime",
    "″": "double prime",
    "!": "factorial",
    "⊤": "transpose",
    "*": "star",
    "∗": "star",
    "(": "open bracket",
    ")": "close bracket",
    "[": "open bracket",
    "]": "close bracket",
}
_ACCENTS = {"^": "hat", "¯": "bar", "―": "bar", "~": "tilde"}
_POWERS = {"2": "squared", "3": "cubed"} | {
    word: word for word in ("prime", "double prime", "prime prime", "transpose", "star")
}


def spoken(mathml: str) -> str:
    return " ".join(_spoken(fromstring(mathml)).split())


def _word(symbol: str) -> str:
    if symbol in _WORDS:
        return _WORDS[symbol]
    symbol = unicodedata.normalize("NFKC", symbol)
    name = unicodedata.name(symbol, "") if len(symbol) == 1 else ""
    return name.split()[-1].lower().replace("lamda", "lambda") if "GREEK" in name else symbol


def _is_upright_letter(node: Element) -> bool:
    letter = node.text or ""
    return node.get("mathvariant") == "normal" and letter.isascii() and letter.isalpha()


def _parts(node: Element) -> list[str]:
    """MathML splits an upright word, such as Beta, into its letters."""
    if node.tag.rpartition("}")[2] != "mrow":
        return [_spoken(child) for child in node]
    runs = groupby(node, _is_upright_letter)
    return [("" if is_word else " ").join(map(_spoken, run)) for is_word, run in runs]


def _spoken(node: Element) -> str:
    parts = _parts(node)
    is_limit = bool(parts) and parts[0].startswith("the ")
    match node.tag.rpartition("}")[2], parts:
        case "mfrac", [top, bottom] if node.get("linethickness") == "0":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            is_short = " " not in top + bottom
            return f"{top} over {bottom}" if is_short else f"fraction {top}, over {bottom}, end,"
        case "msqrt", _:
            return f"the square root of {' '.join(parts)}, end root,"
        case "mover", [base, above]:
            return f"{base} {_ACCENTS.get(node[1].text or '', above)}"
        case "msub" | "munder", [base, below]:
            return f"{base} over {below} of" if is_limit else f"{base} sub {below}"
        case "msup", [base, power]:
            return f"{base} {_POWERS.get(power, f'to the power {power},')}"
        case "msubsup" | "munderover", [base, below, above] if is_limit:
            return f"{base} from {below} to {above} of"
        case "msubsup" | "munderover", [base, below, power]:
            return f"{base} sub {below} {_POWERS.get(power, f'to the power {power},')}"
    return " ".join(parts) if parts else _word((node.text or "").strip())
