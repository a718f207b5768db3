"""The multiples of a standard error that give a two-sided interval its level."""

from estimgui.stats import special


def critical_z(level: float) -> float:
    return float(special.ndtri((1 + level) / 2))


def critical_t(level: float, freedom: float) -> float:
    return float(special.stdtrit(freedom, (1 + level) / 2))
