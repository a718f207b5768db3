"""The claims that several views make, and how a claim names a model."""

from dataclasses import dataclass

from estimgui.panels.biasvariance.common.settings.complexity import Complexity
from estimgui.scene.finding import Finding


@dataclass(frozen=True)
class ModelName:
    """Written as "degree 3", "λ = 0.05" or "5 neighbours"."""

    complexity: Complexity
    level: float

    def __str__(self) -> str:
        return self.complexity.phrase(self.level)


class TooFewPoints(Finding):
    text = (
        "There are too few different x values to fit this model. Use more data, or choose a "
        "simpler model."
    )


class NoError(Finding):
    text = "Every fit equals the true value, so there is no bias and no variance."
