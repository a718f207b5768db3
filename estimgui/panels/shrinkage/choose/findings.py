"""Which penalty cross-validation chooses, and how optimistic a choice by test data is."""

from estimgui.panels.shrinkage.choose.model import ChoosePenaltyResult
from estimgui.scene.finding import Finding


class BestPenalty(Finding):
    penalty: float
    text = "The cross-validation error is lowest near λ = {penalty:2}."


class SmallestPenaltyBest(Finding):
    text = "Of the penalties tried, the smallest has the lowest cross-validation error."


class LargestPenaltyBest(Finding):
    text = "Of the penalties tried, none has a lower cross-validation error than the largest."


class OptimisticError(Finding):
    share: float
    text = (
        "If each test fold chooses its own λ, the error looks {share:%} lower than if λ is chosen "
        "without the test fold."
    )


def choose_findings(result: ChoosePenaltyResult) -> list[Finding]:
    found = result.validation
    findings: list[Finding] = [BestPenalty(float(found.penalties[found.best]))]
    if found.best == 0:
        findings = [SmallestPenaltyBest()]
    elif found.best == len(found.penalties) - 1:
        findings = [LargestPenaltyBest()]
    if found.test_chosen_error < 0.99 * found.nested_error:
        findings.append(OptimisticError(1 - found.test_chosen_error / found.nested_error))
    return findings
