"""The running product and the running sum, beside each observation's part in them."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.likelihood.common.charts import or_data_alone
from estimgui.panels.likelihood.common.wording import from_log, loglik_of
from estimgui.panels.likelihood.curve.draw import slider_hint
from estimgui.panels.likelihood.curve.model import steady_window
from estimgui.panels.likelihood.logs.model import LogResult, LogSettings
from estimgui.scene.marks import Axis, Chart, Curve, Mark, Points, Rule, Text
from estimgui.scene.scene import Grid, Headline, Scene, row, stack
from estimgui.text.numbers import count, show

MOST_ROWS = 20
SMALLEST, LARGEST = math.log10(math.ulp(0.0)), math.log10(np.finfo(float).max)


def _charts(result: LogResult) -> tuple[Chart, Chart]:
    n, lost = result.fit.n, result.lost_at
    x = Axis("Observations so far", (0, n * 1.02), whole=True)
    held = np.unique(np.linspace(0, max(0, lost - 2) if lost else n - 1, 60).astype(int))
    with np.errstate(divide="ignore"):
        powers = np.log10(result.products[held])
    marks: list[Mark] = [
        Curve(np.append(0, held + 1), np.append(0, powers), role="error", answer=True)
    ]
    if lost or abs(powers[-1]) > 100:
        is_large = result.sums[(lost or n) - 1] > 0
        edge = LARGEST if is_large else SMALLEST
        label = f"{'Largest' if is_large else 'Smallest'} number a computer holds"
        marks.append(Rule(y=edge, role="theory", label=label))
        if lost:
            words = "too large from here" if is_large else "exactly 0 from here"
            marks.append(Points(lost, edge, role="error", shape="cross", size=12, answer=True))
            marks.append(Text(lost, 0.8 * edge, words, "right", role="error", answer=True))
    steps = np.unique(np.linspace(0, n - 1, 60).astype(int))
    sums = Curve(np.append(0, steps + 1), np.append(0, result.sums[steps]))
    return (
        Chart("product", "Multiplying", x, Axis("Product (power of 10)", include=[0]), marks),
        Chart("log_sum", "Adding logs", x, Axis("Sum of logs"), [sums]),
    )


def _sentence(result: LogResult) -> str:
    if result.lost_at and result.products[-1]:
        return (
            f"Densities above 1 make the product overflow at observation {result.lost_at:,}. "
            "The sum of logs stays an ordinary number."
        )
    if result.lost_at:
        return (
            f"At observation {result.lost_at:,} the product underflows to exactly 0, and a 0 "
            "cannot be compared with another 0. The sum of logs is fine."
        )
    if math.isinf(result.sums[-1]):
        return "One observation is impossible at this guess, so here the product really is 0."
    if result.products[-1] < 1e-308:
        return "The product is so close to underflow that it is losing digits. The sum is fine."
    return "Each observation multiplies the product and adds to the sum. So far both survive."


@or_data_alone
def draw(settings: LogSettings, sample: Sample, result: LogResult) -> Scene:
    fit, loglik, product = result.fit, float(result.sums[-1]), float(result.products[-1])
    product_text = "overflow" if math.isinf(product) else show(product)
    listed = min(len(fit.x), MOST_ROWS)
    grid = Grid(
        "table",
        "Each observation" if listed == fit.n else f"The first {listed} of {fit.n:,}",
        [sample.name("x"), "Factor", "Log"],
        [
            [show(fit.x[i], 4), from_log(result.logs[i]), show(result.logs[i])]
            for i in range(listed)
        ],
        footer=["All", product_text, loglik_of(loglik)],
        answers=[1],
    )
    headlines = [
        Headline("Computed product", product_text, f"of {count(fit.n, 'factor')}", "error"),
        Headline("Sum of logs", loglik_of(loglik), role="estimate"),
        Headline("True product", from_log(loglik), "from the sum of logs"),
    ]
    index = settings.index
    span = steady_window(fit, index, result.theta[index])
    return Scene(
        row(stack(*_charts(result)), grid, weights=[3, 2]),
        headlines,
        _sentence(result),
        sliders={"guess": [slider_hint(fit, index, span, result.theta[index])]},
        explains=("overflow", "impossible_guess"),
    )
