"""What the scoreboard's models share."""

from estimgui.model.fields import Toggle
from estimgui.model.sources import ORIGIN, DataSettings
from estimgui.stats.regression.scores import ErrorScores
from estimgui.text.messages import Notice


class FitsFirst(DataSettings):
    """Settings that declare `fitted` with `fit_first`."""

    @property
    def is_fitted(self) -> bool:
        return bool(self.values()["fitted"]) and self.declared["fitted"].applies(self)


def fit_first(label: str, help: str) -> Toggle:
    """The example data sets hold no predictions, so there they come from a fitted model."""
    return Toggle(
        lambda s: s.source == "example",
        label,
        help,
        when=lambda s: s.source in ("example", "table"),
        follows=ORIGIN,
    )


def error_quantities(scores: ErrorScores) -> dict[str, object]:
    return {"mae": scores.mae, "mse": scores.mse, "rmse": scores.rmse, "r2": scores.r2}


def r2_notices(scores: ErrorScores, name: str) -> list[Notice]:
    if scores.r2 is not None:
        return []
    text = f"R² is undefined: {name} does not vary, so there is no variation to explain."
    return [Notice("constant_truth", text)]
