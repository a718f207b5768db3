"""Whether the computed product is still the true one."""

import math
import sys

from estimgui.panels.likelihood.logs.model import LogResult
from estimgui.scene.finding import Finding


class ProductOverflows(Finding):
    observation: int
    text = (
        "At observation {observation} the product becomes too large for the computer: it "
        "overflows. The sum of logs is still correct."
    )


class ProductUnderflows(Finding):
    observation: int
    text = (
        "At observation {observation} the product becomes too small for the computer: it "
        "underflows to 0. The sum of logs is still correct."
    )


class ProductIsWrong(Finding):
    text = (
        "The product became too small for the computer: it has underflowed, and its value is "
        "wrong. The sum of logs is still correct."
    )


class ProductLosesDigits(Finding):
    text = (
        "The product became so small that the computer stored fewer of its digits. The sum of "
        "logs keeps all its digits."
    )


class ProductIsZero(Finding):
    text = "At least one observation is impossible at this guess, so the product really is 0."


class ComputedLogIsInfinite(Finding):
    text = (
        "The computed sum of logs is −∞. At this guess, an observation is impossible, or too "
        "unlikely for the computer."
    )


class ProductIsCorrect(Finding):
    text = (
        "Each observation multiplies the product by one factor and adds one log to the sum. "
        "Here the computer gets both right."
    )


def findings_of(result: LogResult) -> list[Finding]:
    product, loglik = result.products[-1], result.sums[-1]
    if math.isinf(loglik):
        return [ComputedLogIsInfinite() if result.fit.family.is_typed else ProductIsZero()]
    if result.lost_at:
        return [(ProductOverflows if product else ProductUnderflows)(result.lost_at)]
    # A factor above ½ rounds the smallest float back to itself, so the product never reaches 0.
    if abs(math.log(product) - loglik) > math.log(1.5):
        return [ProductIsWrong()]
    is_subnormal = min(result.products.min(), result.factors.min()) < sys.float_info.min
    return [ProductLosesDigits() if is_subnormal else ProductIsCorrect()]
