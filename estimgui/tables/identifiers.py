"""Which columns only number or name the rows. docs/data.md gives the rule in words."""

import re
import unicodedata
from weakref import WeakKeyDictionary

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.tables.table import Column

FEWEST_COUNTED = 8
"""A shorter run of 1, 2, 3… is as likely to be the x of a small exercise."""
FEWEST_CODES = 5
DISTINCT_SHARE = 0.9
"""Below 1, since a row may have been entered twice."""


def _words(name: str) -> list[str]:
    """In lower case and without accents; `studentID` is two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("№", "#").replace("°", "o"))
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    return re.findall(r"[^\W\d_]+|#", "".join(c for c in letters if not unicodedata.combining(c)))


# As the first or last word of a name, these mark an identifier even where its values repeat.
_CODES = frozenset(_words("""
    id uid identifier identifiant identificador matric matrikel matrikelnummer matrikelnr
    matricule matrícula matricola phone telephone telefon teléfono telefone téléphone tel zip
    zipcode postcode plz isbn ssn dni cpf studentid userid studentnummer
    телефон 学号 编号 学籍番号 학번
"""))  # fmt: skip
# A name made of these alone marks an identifier if its values differ from row to row.
_ROWS = frozenset(_words("""
    # no nr num number nummer numero número numéro nro lfd sl sr s serial roll reg code row rownames
    index idx obs observation case record unnamed student subject participant patient person
    respondent pupil candidate customer employee zeile schüler proband teilnehmer étudiant élève
    sujet ligne alumno estudiante sujeto fila aluno studente öğrenci sıra lp
    номер студент 序号 番号 번호
"""))  # fmt: skip
# Any of these in a name marks real data, however regular its values are.
_QUANTITIES = frozenset(_words("""
    x y t year month week day hour minute second time timestamp period age dose dosage level rank
    score mark grade count size price cost income salary revenue sales population pop gdp gnp
    amount total value weight height length distance temperature concentration frequency
    jahr monat woche tag stunde stunden zeit alter dosis preis einwohner bevölkerung rang
    année mois semaine jour heure temps prix año mes semana día hora tiempo edad precio población
    anno giorno ore prezzo popolazione preço população jaar uur uren prijs yıl saat doz fiyat nüfus
    год день час часы доза цена население 年 年份 时间 時間 剂量 价格 価格 人口
"""))  # fmt: skip
_known: WeakKeyDictionary[Column, bool] = WeakKeyDictionary()


def is_identifier(column: Column) -> bool:
    if column not in _known:
        _known[column] = _identifies(column)
    return _known[column]


def _identifies(column: Column) -> bool:
    if not column.is_numeric:
        # `words` still lists those of the rows that a step has left out.
        different = np.count_nonzero(np.bincount(column.coded.codes + 1)[1:])
        return bool(different >= max(3, DISTINCT_SHARE * len(column.texts)))
    values = column.values[np.isfinite(column.values)]
    if len(values) < 2 or values.min() < 0 or (values != np.floor(values)).any():
        return False
    distinct, words = np.unique(values), _words(column.name)
    if distinct[-1] <= 1:
        return False
    if words and not _CODES.isdisjoint((words[0], words[-1])) and not _names_quantity(words):
        return True
    if len(distinct) < DISTINCT_SHARE * len(values) or _names_quantity(words):
        return False
    if words and _ROWS.issuperset(words):
        # "No" and "number" may also head counts, which are small and scattered.
        return _is_run(distinct) or len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}") > 3
    return _counts_rows(distinct) or _are_long_codes(distinct)


def _names_quantity(words: list[str]) -> bool:
    return any(word in _QUANTITIES or word.removesuffix("s") in _QUANTITIES for word in words)


def _is_run(distinct: Floats) -> bool:
    """Consecutive whole numbers, of which up to a fifth are absent."""
    return bool(len(distinct) >= 0.8 * (distinct[-1] - distinct[0] + 1))


def _counts_rows(distinct: Floats) -> bool:
    starts_count = distinct[0] <= 2 or re.fullmatch(r"10+1", f"{distinct[0]:.0f}")
    return len(distinct) >= FEWEST_COUNTED and bool(starts_count) and _is_run(distinct)


def _are_long_codes(distinct: Floats) -> bool:
    first, last = f"{distinct[0]:.0f}", f"{distinct[-1]:.0f}"
    is_rounded = np.mean(distinct % 10 == 0) > 0.6
    if len(distinct) < FEWEST_CODES or len(first) != len(last) or is_rounded:
        return False
    return 9 <= len(first) <= 16 or (len(first) in (7, 8) and first[:2] == last[:2])
