"""What more data do to the interval."""

import math

from estimgui.panels.bootstrap.common.findings import (
    PairsSeparated,
    TooFewResamples,
    ZeroWidth,
    bias_findings,
)
from estimgui.panels.bootstrap.more.model import GROWTH, MoreResult
from estimgui.scene.finding import Finding


class WidthWithMoreData(Finding):
    text = "With {factor} times as much data, the interval is {share:%} as wide."
    factor: int
    share: float


class SquareRootRule(Finding):
    text = "The √n rule predicts {share:%}."
    share: float


class ResamplesReduceMonteCarloError(Finding):
    text = "More resamples only reduce the Monte Carlo error of its ends."


def findings(result: MoreResult) -> list[Finding]:
    found, factor = result.found, GROWTH[-1]
    first, last = result.by_size.widths[[0, -1]].tolist()
    if math.isnan(first + last):
        return [TooFewResamples(found.settings.chosen.label)]
    if first == 0:
        return [ZeroWidth()]
    width = WidthWithMoreData(factor, last / first)
    if found.run.bootstrap.separately:
        return [width, PairsSeparated()]
    if bias := bias_findings(found, result.truth, result.selection_bias):
        return [width, *bias]
    rule = [SquareRootRule(factor**-0.5)] if result.follows_square_root_rule else []
    return [width, *rule, ResamplesReduceMonteCarloError()]
