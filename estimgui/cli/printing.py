"""What the commands print alike."""

import argparse
from collections.abc import Iterable, Sequence


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print strict JSON")


def aligned(rows: Iterable[Sequence[str]], indent: str = "") -> str:
    listed = list(rows)
    width = max((len(name) for name, _ in listed), default=0)
    return "\n".join(f"{indent}{name:<{width}}  {text}" for name, text in listed)
