"""The manual's links lead somewhere, and its names and counts are the app's."""

import re
from pathlib import Path

import pytest

from estimgui.lessons.listing import listed_lessons
from estimgui.lessons.practice.kinds import listed_kinds
from estimgui.panels import REGISTRY, TITLES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(path):
    return re.sub(r"(?ms)^```.*?^```", "", path.read_text("utf-8"))


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", prose(path))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_page_and_its_heading():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            assert not anchor or anchor in anchors(target), (page, name, anchor)


@pytest.mark.parametrize("panel", TITLES)
def test_a_tabs_page_lists_its_views_as_the_window_does(panel):
    listed = re.findall(r"(?m)^\| ([^|]+) \(`(\w+)`\) \|", prose(ROOT / f"docs/tabs/{panel}.md"))
    assert listed == [(view.label, view.id) for view in REGISTRY.panel(panel).views]


def test_the_course_and_practice_are_counted_rightly():
    titles = [each.lesson.title for each in listed_lessons()]
    guide, readme = prose(ROOT / "docs/student.md"), prose(ROOT / "README.md")
    assert re.findall(r"(?m)^\| \d+\. (.*?)(?: \(optional\))? \|", guide) == titles
    assert f"{len(titles)} lessons" in readme
    assert all(f"{len(listed_kinds())} kinds" in page for page in (guide, readme))


def test_every_menu_item_that_is_named_exists(new_user):
    menus = {
        action.text().replace("&", ""): [
            item.text().replace("&", "").rstrip("…") for item in action.menu().actions()
        ]
        for action in new_user().window.menuBar().actions()
    }
    for page in PAGES:
        for menu, item in re.findall(r"\*\*(\w+) > ([^*]+)\*\*", " ".join(prose(page).split())):
            assert menu not in menus or item in menus[menu], (page, menu, item)
