"""Damage to a valid file, at the level of its bytes, its JSON or its zip members."""

import copy
import io
import json
import re
import zipfile

from tests.fuzz.formulas import typed_formula

PIECES = [
    *(each.encode() for each in "\0\n\r\t\"',;.<>&%-=/ é²٣\ufeff"),
    *(b"", b"0", b"-1", b"nan", b"inf", b"1e999", b"1e308", b"2147483647", b"XFD1048576"),
    *(b"\xff\xff\xff\x7f", b"\xff\xfe", b"../", b"9" * 5000, b"2026-02-30"),
]
WORDS = [rb"[\w.]+", rb"\d+"]
VALUES = [None, True, 0, -1, 2, 0.5, 10**9, 10**30, 1e308, -1e308, 1e-320, "", "x", "{x}", "<b>"]
VALUES += ["$\\frac{$", "\0", "nan", "a" * 20_000, [], [[]], [None], [1e308, -1e308], {}, {"": 1}]


def damaged_bytes(rng, data):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 4, 40])
        if rng.random() < 0.4 and (words := list(re.finditer(rng.choice(WORDS), data[:20_000]))):
            start, end = rng.choice(words).span()
        piece = rng.choice(PIECES)
        middle = rng.choice([piece, piece, piece[:8] * 3000, data[start:end] * 50])
        if data[start:end].isdigit():
            middle = rng.choice([middle, b"0", b"99", b"1048576", b"2147483647", b"9" * 5000])
        elif rng.random() < 0.5:  # A binary file is read further if its length stays.
            middle = rng.choice([piece, rng.randbytes(4)])[:4]
            end = start + len(middle)
        data = data[:start] + middle + (data[end:] if rng.random() < 0.95 else b"")
    return data


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(min(len(value), 6)):
            yield value, key
            yield from _places(value[key])


def damaged_json(rng, data):
    if rng.random() < 0.1:
        return damaged_bytes(rng, data)
    saved = json.loads(data)
    for _ in range(rng.choice([1, 1, 2])):
        places = list(_places(saved))
        (holder, key), (other, other_key) = rng.choices(places, k=2)
        old = holder[key]
        offers = [*VALUES, other[other_key]]
        if rng.random() < 0.6:  # A value of the right type gets past the schema.
            offers = [each for each in offers if isinstance(each, type(old))]
            offers += [typed_formula(rng, ["x", "n"])] * isinstance(old, str)
        holder[key] = copy.deepcopy(rng.choice(offers))
        if rng.random() < 0.15:
            del holder[key]
    return json.dumps(saved).encode()


def damaged_zip(rng, data, damage=damaged_bytes):
    if rng.random() < 0.3:
        return damaged_bytes(rng, data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    (name,) = rng.choices(
        list(members), [1 + 9 * bool(re.search("sheet|content", name)) for name in members]
    )
    if rng.random() < 0.2:
        renamed = damaged_bytes(rng, name.encode()).decode(errors="replace")[:999]
        members[renamed.lstrip("\0") or "a"] = members.pop(name)
    else:
        members[name] = damage(rng, members[name])
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return packed.getvalue()
