"""From each released format to the next, on plain JSON. A migration never computes a view."""

from collections.abc import Callable
from typing import Any

from estimgui.session.migrations.version1.upgrade import to_version_2
from estimgui.session.schema import VERSION

Json = dict[str, Any]

MIGRATIONS: dict[int, Callable[[Json], Json]] = {1: to_version_2}
"""By version, the function that turns a file of that version into one of the next."""


def migrated(document: Json) -> Json:
    for version in range(document["version"], VERSION):
        document = MIGRATIONS[version](document)
    return document
