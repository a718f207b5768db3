"""What `estimgui list` and `estimgui run` print."""

from collections.abc import Iterable, Sequence
from typing import Any

from estimgui.panels import REGISTRY
from estimgui.session.evaluate import Report, evaluate
from estimgui.session.settings import resolve


def panels() -> dict[str, Any]:
    return {"panels": [{"id": panel, "title": title} for panel, title in REGISTRY.titles.items()]}


def describe(panel: str) -> dict[str, Any]:
    views: list[dict[str, Any]] = []
    for view in REGISTRY.model(panel).views:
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


def _aligned(rows: Iterable[Sequence[str]], indent: str = "") -> str:
    listed = list(rows)
    width = max((len(name) for name, _ in listed), default=0)
    return "\n".join(f"{indent}{name:<{width}}  {text}" for name, text in listed)


def _value_text(value: object) -> str:
    if isinstance(value, list):
        shown = ", ".join(map(_value_text, value[:20]))
        return f"[{shown}{', …' * (len(value) > 20)}]"
    if isinstance(value, float):
        return f"{value:.7g}"
    return "undefined" if value is None else str(value)


def panels_text() -> str:
    return _aligned(REGISTRY.titles.items())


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
            _aligned(((preset["id"], preset["label"]) for preset in view["presets"]), "    "),
            "  settings",
            _aligned(settings, "    "),
            "  quantities",
            "    " + ", ".join(view["quantities"]) + "\n",
        ]
    return "\n".join(parts).rstrip()


def report_text(report: Report) -> str:
    settings = (f"{k}={_value_text(v)}" for k, v in report.settings.items() if v not in ("", None))
    numbers = _aligned((name, _value_text(value)) for name, value in report.quantities.items())
    notes = "".join(f"\nNote: {notice.text}" for notice in report.notices)
    return f"{' '.join(settings)}\n\n{numbers}{notes and chr(10)}{notes}"
