"""The choice to score a fitted model where a table holds no predictions."""

from typing import ClassVar

from estimgui.model.fields import Toggle
from estimgui.model.sources import ORIGIN, DataSettings


class FittedPredictionSettings(DataSettings):
    """Settings that declare `fitted` with `fit_first`."""

    fitted: ClassVar[Toggle]

    @property
    def is_fitted(self) -> bool:
        return self.fitted and self.declared["fitted"].applies(self)


def fit_first(label: str, help: str) -> Toggle:
    """The example data sets hold no predictions, so there they come from a fitted model."""
    return Toggle(
        lambda s: s.source == "example",
        label,
        help,
        when=lambda s: s.source in ("example", "table"),
        follows=ORIGIN,
    )
