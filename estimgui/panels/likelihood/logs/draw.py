"""The running product and the running sum, beside each observation's part in them."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.likelihood.common.charts import or_data_alone, slider_hint
from estimgui.panels.likelihood.common.compute import steady_range
from estimgui.panels.likelihood.common.wording import from_log, loglik_of
from estimgui.panels.likelihood.logs.findings import findings_of
from estimgui.panels.likelihood.logs.model import LogResult, LogSettings
from estimgui.scene.marks import Axis, Chart, Curve, Mark, Points, Rule, Text
from estimgui.scene.scene import Grid, Scene, headline, row, stack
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


def _product_of(product: float) -> str:
    return "overflow" if math.isinf(product) else show(product)


@or_data_alone
def draw(settings: LogSettings, sample: Sample, result: LogResult) -> Scene:
    fit, loglik, product = result.fit, float(result.sums[-1]), float(result.products[-1])
    listed = min(len(fit.x), MOST_ROWS)
    grid = Grid(
        "table",
        "Each observation" if listed == fit.n else f"The first {listed} of {fit.n:,}",
        [sample.name("x"), "Factor", "Log"],
        [
            [show(fit.x[i], 4), from_log(result.logs[i]), show(result.logs[i])]
            for i in range(listed)
        ],
        footer=["All", _product_of(product), loglik_of(loglik)],
        answers=[1],
        observations=sample.rows,
    )
    headlines = [
        headline(
            result,
            "product",
            "Computed product",
            write=_product_of,
            note=f"of {count(fit.n, 'factor')}",
            role="error",
        ),
        headline(result, "loglik", "Sum of logs", write=loglik_of, role="estimate"),
        headline(
            result,
            "loglik",
            "True product",
            write=from_log,
            note="from the sum of logs",
            formula="exp(loglik)",
        ),
    ]
    index = settings.index
    span = steady_range(fit, index, result.theta[index])
    return Scene(
        row(stack(*_charts(result)), grid, weights=[3, 2]),
        headlines,
        findings_of(result),
        sliders={"guess": [slider_hint(fit, index, span, result.theta[index])]},
        explains=("overflow", "impossible_guess"),
        main=["product", "log_sum"],
    )
