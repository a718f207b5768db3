"""What several views say about a typed density."""

from estimgui.panels.estimators.common.compute import has_typed_density
from estimgui.scene.finding import Finding
from estimgui.stats.sampling.estimators import Target


class InfinityIsNumerical(Finding):
    text = "Here, “infinite” means that a numerical calculation found no finite value."


def infinity_caveat(target: Target) -> list[Finding]:
    return [InfinityIsNumerical()] if has_typed_density(target) else []
