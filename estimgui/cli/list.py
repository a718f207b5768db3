"""`estimgui list`: the panels, one panel's views, presets and settings, or a search."""

import argparse
import json
from typing import Any

from estimgui.cli.printing import add_json_flag, aligned
from estimgui.model.evaluate import evaluate
from estimgui.model.settings import resolve
from estimgui.panels import REGISTRY
from estimgui.text.messages import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("panel", nargs="?")
    parser.add_argument(
        "--search",
        metavar="WORDS",
        nargs="+",
        help="find views, presets, lessons and terms, best first",
    )
    add_json_flag(parser)


def execute(arguments: argparse.Namespace) -> None:
    panel = arguments.panel
    if arguments.search:
        found = search(" ".join(arguments.search), panel)
        print(json.dumps(found) if arguments.json else search_text(found))
    elif arguments.json:
        print(json.dumps(describe(panel) if panel else panels(), allow_nan=False))
    else:
        print(panel_text(panel) if panel else panels_text())


def search(words: str, panel: str | None) -> list[dict[str, str]]:
    from estimgui.search.catalogue import catalogue
    from estimgui.search.index import LONGEST_QUERY, Index

    if not words.strip():
        raise InputError("--search has no words; give some, such as --search 'standard error'.")
    if len(words) > LONGEST_QUERY:
        raise InputError(f"--search has {len(words)} characters; give at most {LONGEST_QUERY}.")
    if panel:
        REGISTRY.panel(panel)
    index = Index([each for each in catalogue(REGISTRY) if panel in (None, each.panel)])
    keys = "panel", "view", "title", "kind", "id", "detail"
    return [{key: getattr(each, key) for key in keys} for each in index.search(words)]


def search_text(found: list[dict[str, str]]) -> str:
    rows = [
        (
            f"{each['panel']} view={each['view']}",
            f"{each['kind']}: {each['title']}" + f": {each['detail']}" * (each["kind"] == "term"),
        )
        for each in found
    ]
    return aligned(rows) if rows else "Nothing was found. Try fewer words, or other words."


def panels() -> dict[str, Any]:
    return {"panels": [{"id": panel, "title": title} for panel, title in REGISTRY.titles.items()]}


def describe(panel: str) -> dict[str, Any]:
    views: list[dict[str, Any]] = []
    for view in REGISTRY.panel(panel).command_views():
        defaults = view.settings()
        plain = defaults.plain()
        settings = [
            {
                "key": key,
                "label": resolve(setting.label, defaults),
                "default": plain[key],
                "values": setting.describe(defaults),
                "help": setting.help,
            }
            for key, setting in defaults.declared.items()
        ]
        views.append(
            {
                "id": view.id,
                "question": view.question,
                "presets": [{"id": preset.id, "label": preset.label} for preset in view.presets],
                "settings": settings,
                "quantities": list(evaluate(view, defaults, None).quantities),
            }
        )
    presets = [{**preset, "view": view["id"]} for view in views for preset in view["presets"]]
    return {"panel": panel, "presets": presets, "views": views}


def panels_text() -> str:
    return aligned(REGISTRY.titles.items())


def panel_text(panel: str) -> str:
    parts = []
    for view in describe(panel)["views"]:
        settings = (
            (item["key"], f"{item['help']} Takes {item['values']}; default {default[:40]}.")
            for item in view["settings"]
            for default in ["automatic" if item["default"] in (None, "") else str(item["default"])]
        )
        parts += [
            f"view={view['id']}: {view['question']}",
            "  presets",
            aligned(((preset["id"], preset["label"]) for preset in view["presets"]), "    "),
            "  settings",
            aligned(settings, "    "),
            "  quantities",
            "    " + ", ".join(view["quantities"]) + "\n",
        ]
    return "\n".join(parts).rstrip()
