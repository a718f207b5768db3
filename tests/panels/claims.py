"""What each kind of finding claims, as a predicate. `tests/panels/<panel>/claims.py` fills it.

A predicate says whether the sentence is true as a reader would understand it. It works from the
data, the settings and an oracle such as scipy, and never calls the code that chose the finding.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from estimgui.scene.output import ViewOutput

PREDICATES = {}
EXAMPLES = defaultdict(list)
CEILINGS = defaultdict(dict)
"""By panel: the largest value that presets and random cases may give a slow setting."""


@dataclass(frozen=True)
class Shown:
    """What a predicate gets beside its finding."""

    output: ViewOutput

    @property
    def settings(self):
        return self.output.filled

    @property
    def sample(self):
        return self.output.sample

    @property
    def result(self):
        return self.output.result

    @cached_property
    def quantities(self):
        return self.output.result.quantities


def claim(*kinds):
    """Registers `predicate(finding, shown)`, which returns whether the finding is true."""

    def register(predicate):
        for kind in kinds:
            assert kind not in PREDICATES, kind
            PREDICATES[kind] = predicate
        return predicate

    return register


def as_written(value, digits):
    return float(f"{value:.{digits}g}")


def example(panel, view, expect=None, *, never=None, data=None, **settings):
    """A case that always runs: one that reaches a rare kind, or that once gave a false sentence."""
    EXAMPLES[panel].append((view, settings, data, expect, never))
