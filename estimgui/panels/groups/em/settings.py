"""The data, the start of EM, and how far it has gone."""

import numpy as np

from estimgui.model.common.rows import in_example
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Choice, Integer, Numbers, Scale, Toggle
from estimgui.model.sources import ORIGIN, ColumnChoice, DataSettings, is_simulated, typed_columns
from estimgui.stats.mixtures.normal import Mixture
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table

MOST_COMPONENTS = 5
MOST_STEPS = 10_000
HORIZON = 40
START = ("start_weights", "start_means", "start_sds")
_POPULATIONS = {
    "two": ("Two groups", [[0.4, 0.6], [55, 78], [5, 7]]),
    "overlapping": ("Overlapping groups", [[0.5, 0.5], [60, 72], [6, 7]]),
    "three": ("Three groups", [[0.3, 0.3, 0.4], [40, 60, 90], [4, 4, 6]]),
    "one": ("One group", [[1], [65], [10]]),
}


def _start(label: str, low: float) -> Numbers:
    return Numbers(
        (),
        label,
        "One for each component. Left empty, they are chosen from the data.",
        Scale((max(low, 0.1), 100), (low, 1e51)),
        (0, MOST_COMPONENTS),
        control=False,
        follows=(*ORIGIN, "x", "components", "population"),
    )


class EmSettings(DataSettings):
    typed = typed_columns({"x": [1, 2, 3, 4, 6, 8, 9, 10, 12]})
    x = ColumnChoice(
        in_example("penguins", "flipper_length_mm"),
        "Values",
        "The column in which to look for groups.",
    )
    population = Choice(
        "two",
        "Population",
        "The normal mixture that the values are drawn from.",
        {key: label for key, (label, _) in _POPULATIONS.items()},
        when=is_simulated,
    )
    n = sample_size_setting(150, Scale((10, 500), (2, 100_000), log=True), when=is_simulated)
    components = Integer(
        2, "Components K", "How many normal curves the mixture has.", Scale((1, MOST_COMPONENTS))
    )
    steps = Integer(
        0,
        "Steps taken",
        "How many times an E step and then an M step have been made.",
        Scale((0, HORIZON), (0, MOST_STEPS)),
    )
    e_step = Toggle(
        False,
        "Next E step made",
        "Whether the E step of the next step has been made.",
        control=False,
        follows=("steps",),
    )
    chart = Choice(
        "none",
        "Second chart",
        "What to show beside the mixture.",
        {"none": "None", "bound": "Lower bound", "bic": "BIC for each K"},
    )
    start_weights = _start("Starting weights", 1e-100)
    start_means = _start("Starting means", -1e51)
    start_sds = _start("Starting SDs", 1e-60)

    @property
    def truth(self) -> Mixture:
        return Mixture(*np.array(_POPULATIONS[self.population][1], dtype=float))

    def simulate(self) -> Table:
        truth = self.truth
        group = truth.weights.cumsum()[:-1].searchsorted(uniforms(self.seed, self.n, "group"))
        x = truth.means[group] + truth.sds[group] * normals(self.seed, self.n)
        return Table.from_columns({"x": x})
