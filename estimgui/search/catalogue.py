"""Everything that a search can find."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from estimgui.lessons.listing import listed_lessons
from estimgui.model.panel import Registry
from estimgui.scene.guide import guide_of
from estimgui.text.glossary import Term, terms

Kind = Literal["view", "preset", "lesson", "term"]


@dataclass(frozen=True)
class Destination:
    kind: Kind
    id: str
    title: str
    detail: str
    panel: str
    view: str
    names: Sequence[str] = ()
    """Other names by which it is found."""
    context: str = ""
    """Words that count for less than a name."""
    body: str = ""
    """Words that count for little."""


def term_destination(term: Term) -> Destination:
    return Destination(
        "term", term.name, term.name, term.text, *term.place, term.also, "", term.text
    )


def _views_and_presets(registry: Registry) -> Iterator[Destination]:
    for panel, topic in registry.titles.items():
        for index, view in enumerate(registry.panel(panel).views):
            place = panel, view.id
            shown = [term for term in terms().values() if term.place == place]
            names = [name for term in shown for name in (term.name, *term.also)]
            yield Destination(
                "view",
                view.id,
                view.label,
                view.question,
                *place,
                names + [topic] * (index == 0),
                f"{topic} {view.question}",
                guide_of(view),
            )
            for preset in view.presets:
                yield Destination(
                    "preset", preset.id, preset.label, view.label, *place, body=view.label
                )


def _lessons(registry: Registry) -> Iterator[Destination]:
    for lesson in (each.lesson for each in listed_lessons() if each.lesson.steps):
        first, steps = lesson.steps[0].scene, [step.title for step in lesson.steps]
        if first.panel in registry.titles:
            body = " ".join(step.text for step in lesson.steps)
            place = first.panel, first.view
            context = " ".join(["lesson", *steps])
            yield Destination("lesson", lesson.id, lesson.title, "", *place, (), context, body)


def catalogue(registry: Registry) -> list[Destination]:
    found = [*_views_and_presets(registry), *_lessons(registry)]
    return found + [term_destination(term) for term in terms().values()]
