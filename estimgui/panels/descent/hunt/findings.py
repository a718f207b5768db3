"""Which of the learning rates shrinks the error fastest."""

from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.panels.descent.common.findings import ZeroGradientAtStart
from estimgui.scene.finding import Finding


class FastestRate(Finding):
    text = (
        "Each step multiplies the error x − 3 by 1 − 2η. A factor closer to 0 converges faster, "
        "so no learning rate here is faster than η = {rate:6}."
    )
    rate: float


class NoRateConverges(Finding):
    text = (
        "Each step multiplies the error x − 3 by 1 − 2η. None of these learning rates makes the "
        "error smaller. Try one below 1."
    )


def findings(runs: list[OptimizerRun]) -> list[Finding]:
    if all(run.starts_at_rest for run in runs):
        return [ZeroGradientAtStart()]
    rates = [run.tuning.rate for run in runs if not run.never_arrives]
    if not rates:
        return [NoRateConverges()]
    # The same order as by |1 − 2η|, which would round tiny rates to one value.
    return [FastestRate(max(rates, key=lambda rate: min(rate, 1 - rate)))]
