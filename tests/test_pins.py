"""constraints.txt gives one exact version for everything that is installed, inside its range."""

import tomllib
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


PROJECT = tomllib.loads(read("pyproject.toml"))["project"]
PINS = [Requirement(line) for line in read("constraints.txt").splitlines() if line[:1].isalpha()]


def pinned_version(requirement):
    name = canonicalize_name(requirement.name)
    pins = [pin for pin in PINS if canonicalize_name(pin.name) == name]
    found = [pin for pin in pins if not pin.marker or pin.marker.evaluate()]
    assert len(found) == 1, f"constraints.txt needs one line for {name}."
    (exact,) = found[0].specifier
    assert exact.operator == "=="
    return exact.version


def test_every_library_and_all_that_it_needs_is_pinned_inside_its_range():
    lines = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]
    waiting, seen = list(map(Requirement, lines)), set()
    while waiting:
        if (requirement := waiting.pop()) in seen:
            continue
        seen.add(requirement)
        assert pinned_version(requirement) in requirement.specifier, requirement
        extras = [{"extra": extra} for extra in ("", *requirement.extras)]
        for needed in map(Requirement, requires(requirement.name) or []):
            if not needed.marker or any(map(needed.marker.evaluate, extras)):
                waiting.append(needed)


def test_the_app_asks_for_ranges_with_a_floor():
    for requirement in map(Requirement, PROJECT["dependencies"]):
        assert ">=" in {each.operator for each in requirement.specifier}, requirement


def test_the_tools_of_the_installers_are_pinned():
    for lines in tomllib.loads(read("packaging/pins.toml"))["pypi"].values():
        assert all(pinned_version(Requirement(line)) for line in lines)
