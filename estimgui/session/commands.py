"""The command, or the Python, that reproduces the numbers on screen."""

from contextlib import suppress
from itertools import chain
from pathlib import Path

from estimgui.model.evaluate import prepare
from estimgui.model.settings import Settings
from estimgui.model.sources import DataSettings, Named, reads_table
from estimgui.session.arguments import escaped, pairs_for, quoted
from estimgui.session.state import Session
from estimgui.text.messages import InputError

INLINE_ROWS = 200
LONGEST_COMMAND = 8_000
"""cmd cuts a line at 8,191 characters."""


def needs_data_file(session: Session) -> bool:
    """Whether the user's table is too long to spell out, or has more to it than its cells."""
    if reads_table(session.settings) and session.table is not None:
        with suppress(InputError):  # Copying reports it.
            is_long = session.table.rows > INLINE_ROWS or len(command(session)) > LONGEST_COMMAND
            return is_long or bool(_references(session))
    return False


def _references(session: Session) -> dict[str, str]:
    """The file holds the prepared cells, but not the order of the levels."""
    columns = session.table.columns if session.table else ()
    return {c.name: c.levels[0] for c in columns if (c.reference or c.one) and c.levels}


def _in_force(settings: Settings) -> dict[str, object]:
    return {key: settings.values()[key] for key in settings.applying}


def _arguments(session: Session, data: Path | None) -> dict[str, object]:
    filled, sample = prepare(session.settings, session.table)
    given = filled.plain()
    applying = filled.applying
    pinned = [key for key, each in applying.items() if isinstance(each, Named) and given[key]]
    if given.get("source") == "simulated":
        given, pinned = session.settings.plain(), []
    if given.get("source") == "table" and "source" in applying and data is None:
        used = {*chain(*sample.chosen.values()), filled.values()["filter_by"]}
        given |= {
            "source": "typed",
            "typed": {c.name: c.cells() for c in sample.table.columns if c.name in used},
        }
    if "source" in applying and (given["source"] != "simulated" or data):
        # A model that the command left out would be chosen afresh from the data.
        rule = filled.model_rule if isinstance(filled, DataSettings) else None
        pinned += ["source", *([rule.key] if rule else [])]
    # Leave out whatever the defaults would give anyway.
    wanted, kept = _in_force(session.view.settings(given)), given
    for key in [key for key in given if key not in pinned]:
        fewer = {name: value for name, value in kept.items() if name != key}
        with suppress(InputError):
            if _in_force(session.view.settings(fewer)) == wanted:
                kept = fewer
    return {"view": session.view.id, **kept}


def command(session: Session, data: Path | None = None) -> str:
    """The same text works in a POSIX shell, cmd and PowerShell."""
    words = ["estimgui", "run", session.panel]
    if data:
        words += ["--data", escaped(data.as_posix())]
        for name, level in _references(session).items():
            words += ["--reference", f"{escaped(name, '=|^-')}={escaped(level)}"]
    for pair in pairs_for(_arguments(session, data)):
        words += ["--set", pair]
    return " ".join(map(quoted, words))


def python(session: Session, data: Path | None = None) -> str:
    arguments = {key: repr(value) for key, value in _arguments(session, data).items()}
    if data:
        source, references = repr(str(data)), _references(session)
        read = f"estimgui.read({source}, reference={references!r})" if references else source
        arguments = {"data": read, **arguments}
    lines = "".join(f"    {key}={value},\n" for key, value in arguments.items())
    return (
        f"import estimgui\n\nresult = estimgui.run(\n    {session.panel!r},\n{lines})\n"
        "print(result.quantities)\n"
    )
