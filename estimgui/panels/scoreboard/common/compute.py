"""What the scoreboard's models share."""

from estimgui.stats.regression.scores import ErrorScores
from estimgui.text.messages import Notice


def error_quantities(scores: ErrorScores) -> dict[str, object]:
    return {"mae": scores.mae, "mse": scores.mse, "rmse": scores.rmse, "r2": scores.r2}


def r2_notices(scores: ErrorScores, name: str) -> list[Notice]:
    if scores.r2 is not None:
        return []
    text = f"R² is undefined: {name} does not vary, so there is no variation to explain."
    return [Notice("constant_truth", text)]
