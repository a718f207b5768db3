"""The problems on offer, each with its data and the settings that suit it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.vocabulary import GREEK
from estimgui.model.common.rows import STUDY_HOURS, require_rows
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.problems import (
    LANDSCAPE,
    PARABOLA,
    Problem,
    classes_problem,
    line_problem,
    slopes_problem,
)
from estimgui.stats.optimization.typed_loss import typed_problem
from estimgui.stats.regression.noise_models import NOISE_MODELS
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.text.messages import InputError

VALLEY_TRUTH = (3.0, -2.0)


@dataclass(frozen=True)
class ProblemData:
    """How a problem gets its rows and turns them into a loss."""

    predictors: tuple[str, ...]
    build: Callable[[Floats, Floats, Sequence[str], bool], Problem]
    simulate: Callable[[int, int, float], Mapping[str, Floats]]
    """From the seed, n and the gap between near-copies to the columns."""
    n: int
    typed: Mapping[str, Sequence[float]]
    example: str
    example_columns: Mapping[str, str] = field(default_factory=dict)
    has_classes: bool = False
    has_gap: bool = False


@dataclass(frozen=True)
class ProblemDefinition:
    label: str
    parameters: tuple[str, ...]
    start: tuple[float, ...]
    rate: float
    steps: int
    horizon: int
    """The shortest run that is computed, and so how far Play goes."""
    loss_name: str
    source: Problem | ProblemData | Expression

    @property
    def data(self) -> ProblemData | None:
        return self.source if isinstance(self.source, ProblemData) else None


def _line(seed: int, n: int, gap: float) -> dict[str, Floats]:
    x = 3 * uniforms(seed, n, "x")
    return {"x": x, "y": 4 - x + 0.4 * normals(seed, n, "noise")}


def _near_copies(seed: int, n: int, gap: float) -> dict[str, Floats]:
    first = normals(seed, n, "x")
    second = first + gap * normals(seed, n, "gap")
    signal = VALLEY_TRUTH[0] * first + VALLEY_TRUTH[1] * second
    return {"x1": first, "x2": second, "y": signal + 0.5 * normals(seed, n, "noise")}


def _clouds(seed: int, n: int, gap: float) -> dict[str, Floats]:
    """Tilted clouds, so that the best boundary is not where the first step points."""
    label = (np.arange(n) % 2).astype(np.float64)
    along, across = normals(seed, n, "along"), 0.55 * normals(seed, n, "across")
    return {"x1": along + across + 1.8 * (label - 0.5), "x2": along - across, "class": label}


LINE_DATA = ProblemData(
    ("x",),
    line_problem,
    _line,
    30,
    STUDY_HOURS,
    "law_schools",
)
PROBLEMS = {
    "bowl": ProblemDefinition("Parabola: (x − 3)²", ("x",), (-2.0,), 0.1, 2, 20, "Loss", PARABOLA),
    "line": ProblemDefinition(
        "Fitting a line",
        ("intercept", "slope"),
        (0.0, 0.0),
        0.25,
        10,
        100,
        "Mean squared error",
        LINE_DATA,
    ),
    "valley": ProblemDefinition(
        "Correlated predictors",
        ("slope 1", "slope 2"),
        (0.0, 0.0),
        0.1,
        100,
        100,
        "Mean squared error",
        ProblemData(
            ("x", "x2"),
            slopes_problem,
            _near_copies,
            200,
            {"x1": [1, 2, 3, 4, 5], "x2": [1.1, 1.9, 3, 4.2, 4.9], "y": [1, 2.3, 3, 3.5, 5.2]},
            "longley",
            {"x": "gnp", "x2": "population", "y": "employed"},
            has_gap=True,
        ),
    ),
    "classes": ProblemDefinition(
        "Two classes",
        ("intercept", "slope 1", "slope 2"),
        (0.0, 0.0, 0.0),
        2.0,
        2,
        50,
        "Cross-entropy",
        ProblemData(
            ("x", "x2"),
            classes_problem,
            _clouds,
            40,
            {
                "x1": [-2, -1, 1, 0, -1, 0, 1, 2],
                "x2": [0, -1, 0, 2, 0, -1, 2, 1],
                "class": [0, 0, 0, 0, 1, 1, 1, 1],
            },
            "penguins",
            {"x": "body_mass_g", "x2": "bill_depth_mm", "y": "sex"},
            has_classes=True,
        ),
    ),
    "landscape": ProblemDefinition(
        "Several minima", ("a", "b"), (-4.0, 2.0), 0.15, 100, 100, "Loss", LANDSCAPE
    ),
}

CUSTOM = "custom"
CUSTOM_LABEL = "Type your own"


@lru_cache(maxsize=8)
def typed_definition(loss: Expression) -> ProblemDefinition:
    if not loss.names:
        raise InputError("The loss has no variable; use one or two letters, as in (x − 3)^2.")
    names = tuple(GREEK.get(name, name) for name in loss.names)
    start = (-1.0, 0.5) if len(names) == 2 else (2.0,)
    return ProblemDefinition(CUSTOM_LABEL, names, start, 0.015, 100, 100, "Your loss", loss)


_built: Memo[Problem] = Memo(2)


def build(kind: ProblemDefinition, sample: Sample, standardize: bool) -> Problem:
    source = kind.source
    if isinstance(source, Problem):
        return source
    if isinstance(source, Expression):
        return typed_problem(source)
    return _built.get(
        (kind.label, sample, standardize), lambda: _on_data(source, sample, standardize)
    )


def _on_data(data: ProblemData, sample: Sample, standardize: bool) -> Problem:
    require_rows(sample)
    if data.has_classes:
        NOISE_MODELS["bernoulli"].require(sample["y"], sample.name("y"), sample.rows)
    predictors = np.column_stack([sample[key] for key in data.predictors])
    names = [sample.name(key) for key in (*data.predictors, "y")]
    return data.build(predictors, sample["y"], names, standardize)
