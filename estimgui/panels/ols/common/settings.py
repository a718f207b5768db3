"""Settings for two predictors that may be almost equal."""

from functools import lru_cache

import numpy as np

from estimgui.model.common.rows import (
    in_example,
    noise_to_simulate,
    response_column,
    rows_to_simulate,
)
from estimgui.model.common.simulation import samples_setting
from estimgui.model.fields import Number, Scale, Toggle, Vector
from estimgui.model.sources import (
    ORIGIN,
    ColumnChoice,
    DataSettings,
    example_choice,
    is_simulated,
    typed_columns,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.draws import normal_samples, normals
from estimgui.tables.table import Table


def gap_slider(default: float) -> Number:
    return Number(
        default,
        "Independence of x2",
        "At 1, x2 is independent of x1. At 0, it is an exact copy of x1.",
        Scale((1e-6, 1), limits=(0, 1), log=True),
        when=is_simulated,
    )


@lru_cache(maxsize=2)
def _standard_normals(seed: int, n: int) -> tuple[Floats, ...]:
    return tuple(normals(seed, n, stream) for stream in ("x1", "x2", "noise"))


class TwoPredictorSettings(DataSettings):
    example = example_choice("longley")
    typed = typed_columns(
        {
            "x1": [1, 2, 3, 4, 5, 6],
            "x2": [1.2, 1.9, 3.1, 4.2, 4.8, 6.1],
            "y": [1, 2.5, 2, 4, 5.5, 6],
        }
    )
    x1 = ColumnChoice(in_example("longley", "gnp"), "First predictor", "One predictor.")
    x2 = ColumnChoice(in_example("longley", "year"), "Second predictor", "The other predictor.")
    y = response_column(in_example("longley", "employed"))
    gap = gap_slider(0.1)
    n = rows_to_simulate(200, fewest=5)
    noise_sd = noise_to_simulate(0.5)
    population = Toggle(
        False,
        "Treat as the population",
        "Use the fit to this table as the truth, and add new normal noise with its residual SD.",
        when=lambda s: not is_simulated(s),
        follows=ORIGIN,
    )
    truth = Vector(
        (3.0, -2.0),
        "True slopes",
        "The slopes that generate y.",
        [Scale((-5, 5), (-1_000, 1_000), label=f"True slope of {x}") for x in ("x1", "x2")],
        when=is_simulated,
        more=True,
    )
    repeats = samples_setting(
        200,
        Scale((20, 1_000), limits=(2, 10_000), log=True),
        when=lambda s: is_simulated(s) or s.population,
        more=True,
    )

    def simulate(self) -> Table:
        x1, own, noise = _standard_normals(self.seed, self.n)
        x2 = np.sqrt(1 - self.gap**2) * x1 + self.gap * own
        y = self.truth[0] * x1 + self.truth[1] * x2 + self.noise_sd * noise
        return Table.from_columns({"x1": x1, "x2": x2, "y": y})

    def reseed_label(self) -> str | None:
        return "New sample" if is_simulated(self) or self.population else None

    def noise_draws(self) -> Floats:
        """For each repeat: the noise along the two predictors, then along the intercept."""
        return normal_samples(self.seed, range(self.repeats), 3, "repeats")
