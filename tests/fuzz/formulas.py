"""Formulas as people type them: good, unfinished and awkward."""

import re

from estimgui.formulas.words import FUNCTIONS

NUMBERS = ["0", "1", "2", "3", "0.5", "-1", "10", "171", "1e6", "1e-9", "1e300", "1e-320", "inf"]
OPERATORS = [*"++--**//^", " ", "<", ">=", "=", " and ", " or "]
SLIPS = [*"()[]{}|,.;!^`\"'\\%$_=<²√½−×λ𝑥\0\u202e", "if ", " else ", "not ", "**", "<b>", "1e"]


def good_formula(rng, names, depth=3):
    """It is well formed, although it may be undefined everywhere."""

    def part():
        return good_formula(rng, names, depth - rng.randint(1, 2))

    if depth <= 0:
        return rng.choice(names if rng.random() < 0.7 else NUMBERS)
    if rng.random() < 0.5:
        return f"({part()}{rng.choice(OPERATORS)}{part()})"
    if rng.random() < 0.1:
        return f"if({part()} > {part()}, {part()}, {part()})"
    name, example = rng.choice(list(FUNCTIONS.items()))
    return f"{name}({', '.join(part() for _ in example.split(','))})"


def varied(rng, text, names):
    """Close to a formula that works, so that it gets past the checks and is computed."""
    part = good_formula(rng, names, rng.randint(0, 2))
    atoms = [each for each in re.finditer(r"[\w.]+", text) if each[0] not in FUNCTIONS]
    if atoms and rng.random() < 0.6:
        atom = rng.choice(atoms)
        part = rng.choice([part, f"{rng.choice(list(FUNCTIONS))}({atom[0]})"])
        return f"{text[: atom.start()]}({part}){text[atom.end() :]}"
    return f"({text or 1}) {rng.choice('+-*/^')} {part}"


def mistyped(rng, text):
    at = rng.randint(0, len(text))
    times = rng.choice([5, 12, 30, 200])
    return rng.choice(
        [
            text[:at],
            text[:at] + text[at + 1 :],
            text[:at] + rng.choice(SLIPS) + text[at:],
            text[:at] + rng.choice(SLIPS) * times + text[at:],
            f"{rng.choice(list(FUNCTIONS))}(" * times + text + ")" * times,
            rng.choice(OPERATORS).join([f"({text})"] * times),
        ]
    )


def typed_formula(rng, names, start=""):
    names = list(names) or ["a", "b"]
    is_varied = start and rng.random() < 0.7
    text = varied(rng, start, names) if is_varied else good_formula(rng, names, rng.randint(1, 4))
    return mistyped(rng, text) if rng.random() < 0.2 else text
