"""How the methods' intervals compare."""

import math

import numpy as np

from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapSummary
from estimgui.panels.bootstrap.common.findings import (
    TooFewResamples,
    ZeroWidth,
)
from estimgui.scene.finding import Finding


class ImpossibleValues(Finding):
    text = (
        "The {method} interval includes values that the {statistic} cannot take. The ends of "
        "the percentile interval are always possible values."
    )
    method: str
    statistic: str


class UncertainEnds(Finding):
    text = (
        "One end has a Monte Carlo error as large as {error:2}. Draw more resamples before"
        " you compare the methods."
    )
    error: float


class MethodsAgree(Finding):
    text = (
        "The methods nearly agree. The largest gap between their ends is {share:%} of the width "
        "of the percentile interval."
    )
    share: float


class MethodsDiffer(Finding):
    text = (
        "The methods give different intervals. Their ends differ by up to {share:%} of the "
        "width of the percentile interval."
    )
    share: float


def findings(found: BootstrapSummary) -> list[Finding]:
    statistic = found.settings.chosen
    intervals = [one for method in found.intervals if (one := found.interval(method))]
    if not intervals:
        return [TooFewResamples(statistic.label)]
    if not (width := intervals[0].width):
        return [ZeroWidth()]
    lowest, highest = statistic.bounds
    for one in intervals:
        if one.ends[0] < lowest - 1e-12 or one.ends[1] > highest + 1e-12:
            return [ImpossibleValues(one.label, statistic.label)]
    errors = [error for one in intervals for error in one.errors if math.isfinite(error)]
    if not errors:
        return [TooFewResamples(statistic.label)]
    if max(errors) > 0.06 * width:
        return [UncertainEnds(max(errors))]
    share = float(np.ptp([one.ends for one in intervals], axis=0).max()) / width
    return [MethodsAgree(share) if share < 0.1 else MethodsDiffer(share)]
