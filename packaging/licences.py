"""Adding to a bundle's licence folder the text of everything else that it holds."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from toolchain import python_prefix, site_packages
from workspace import files_under, require

_BUILD_ONLY = {
    *("altgraph", "macholib", "packaging", "pefile", "pyinstaller-hooks-contrib"),
    *("pywin32-ctypes", "setuptools", "estimgui"),
}
# These wheels carry no text, so theirs are kept in resources/licences.
_KEPT_IN_RESOURCES = {"pyside6-essentials", "shiboken6", "latex2mathml"}
_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)


def add_licences(system: str, bundle: Path, folder: Path) -> None:
    for title, paths in (*_wheels(system), *_conda_packages(system, bundle)):
        require(paths, f"{title} is in the bundle, but has no licence text.")
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in paths]
        (folder / f"{title}.txt").write_text(f"\n\n{'-' * 72}\n\n".join(texts), encoding="utf-8")


def _wheels(system: str) -> Iterator[tuple[str, list[Path]]]:
    site = site_packages(system)
    for wheel in distributions(path=[str(site)]):
        name = wheel.name.lower().replace("_", "-")
        if name not in _BUILD_ONLY | _KEPT_IN_RESOURCES:
            paths = [site / path for path in wheel.files or [] if _LICENCE_FILE.search(str(path))]
            yield f"{name}-{wheel.version}", sorted(paths, key=lambda path: len(path.parts))


def _conda_packages(system: str, bundle: Path) -> Iterator[tuple[str, list[Path]]]:
    libraries = {
        path.name.lower()
        for path in files_under(bundle)
        if re.search(r"\.(so|dll|dylib)", path.name)
    }
    for path in (python_prefix(system) / "conda-meta").glob("*.json"):
        record = json.loads(path.read_text(encoding="utf-8"))
        if any(Path(file).name.lower() in libraries for file in record["files"]):
            texts = files_under(Path(record["extracted_package_dir"], "info", "licenses"))
            yield f"{record['name']}-{record['version']}", [t for t in texts if t.suffix != ".RTF"]
