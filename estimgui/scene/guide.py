"""A view's guide, with the parts that fit its settings. No Qt.

Lines between `::: model = normal, laplace` and `:::` show only while the setting `model` has one
of those values; with `!=`, only while it has none of them. Parts do not nest.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

from estimgui.model.settings import Settings
from estimgui.model.view import View

_CONDITIONAL = re.compile(r"^::: (\w+) (!?=) ([^\n]+)\n(.*?)^:::$\n?", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class GuidePart:
    markdown: str
    key: str = ""
    values: tuple[str, ...] = ()
    is_negated: bool = False

    def fits(self, settings: Settings) -> bool:
        return not self.key or (str(settings.values()[self.key]) in self.values) != self.is_negated


def guide_parts(text: str) -> list[GuidePart]:
    parts, done = [], 0
    for match in _CONDITIONAL.finditer(text):
        key, relation, values, markdown = match.groups()
        parts.append(GuidePart(text[done : match.start()]))
        parts.append(GuidePart(markdown, key, tuple(values.split(", ")), relation == "!="))
        done = match.end()
    return [*parts, GuidePart(text[done:])]


@cache
def parts_in(package: str) -> list[GuidePart]:
    return guide_parts(resources.files(package).joinpath("guide.md").read_text(encoding="utf-8"))


def guide_of(view: View[Any], settings: Settings | None = None) -> str:
    """Without settings, every part."""
    parts = parts_in(view.package)
    return "".join(part.markdown for part in parts if settings is None or part.fits(settings))
