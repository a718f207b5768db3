"""A view's quantities under the words that its scene uses for them."""

import re
from typing import NamedTuple

from estimgui.lessons.scope import Names, look_up, quantity_names
from estimgui.scene.output import ViewOutput
from estimgui.text.numbers import show

_ACRONYM = re.compile(r"\b(mae|r?mse|sse|rss|mle|map|ols|sd|se|cv|mc|vif|bca|r2)\b")
_ENDS = ("{label}, lower end", "{label}, upper end")


class LabelledQuantity(NamedTuple):
    name: str
    label: str
    value: float | str | None

    @property
    def is_number(self) -> bool:
        return not isinstance(self.value, str)

    @property
    def caption(self) -> str:
        value = self.value
        return f"{self.label} = {value if isinstance(value, str) else show(value, 4)}"


def _in_words(name: str) -> str:
    words = _ACRONYM.sub(lambda word: word[0].upper(), name.replace("_", " "))
    words = words.replace("loglik", "log-likelihood")
    return words[:1].upper() + words[1:]


def _item_label(label: str, base: str, index: int, found: Names) -> str:
    size = len(found[base])
    if size == 2 and "interval" in base:
        return _ENDS[index].format(label=label)
    if base != "terms" and len(terms := found.get("terms", ())) == size:
        return f"{label}: {terms[index]}"
    return label if size == 1 else f"{label}, no. {index + 1}"


def labelled_quantities(output: ViewOutput) -> list[LabelledQuantity]:
    """The headline numbers come first."""
    found = {} if output.problem else output.report().quantities
    headlines = output.scene.headlines if output.scene else ()
    on_screen = {each.id: each.label for each in headlines if not each.formula}
    ranked = []
    for name in quantity_names(found):
        base, _, index = name.rstrip("]").partition("[")
        label = on_screen.get(name) or on_screen.get(base) or _in_words(base)
        if index and name not in on_screen:
            label = _item_label(label, base, int(index), found)
        is_further = on_screen.keys().isdisjoint((name, base))
        ranked.append((is_further, LabelledQuantity(name, label, look_up(found, name))))
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0])]
