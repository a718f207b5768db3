"""The likelihood worked out twice: by multiplying, and by adding logs."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.sources import source_choice
from estimgui.model.view import Preset, Result, View
from estimgui.panels.likelihood.common.compute import fitted, guessed, impossible_notice, unfitted
from estimgui.panels.likelihood.common.settings import GuessSettings, copies_integer
from estimgui.stats.arrays import Floats
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.text.messages import InputError, Notice

MOST_FACTORS = 2_000_000


class LogSettings(GuessSettings):
    source = source_choice("typed")  # Totals do not give the separate factors.
    copies = copies_integer(200)


@dataclass(frozen=True)
class LogResult(Result):
    """`products` and `sums` run over the observations. `lost_at` counts up to the first failure."""

    fit: LikelihoodFit
    theta: tuple[float, ...]
    logs: Floats
    factors: Floats
    products: Floats
    sums: Floats
    lost_at: int | None


def compute(settings: LogSettings, sample: Sample) -> Result:
    if (fit := fitted(settings, sample)) is None:
        return unfitted(settings, sample, ["guess", "product", "loglik"])
    if fit.n > MOST_FACTORS:
        raise InputError(
            f"{fit.copies:,} copies make {fit.n:,} observations; "
            f"use at most {MOST_FACTORS // len(fit.x):,}."
        )
    theta = guessed(settings, fit, fit.mle[settings.index])
    logs = fit.family.log_density(fit.x, theta)
    with np.errstate(all="ignore"):  # failing is the point
        factors = np.exp(logs)
        products = np.cumprod(np.tile(factors, fit.copies))
    sums = np.cumsum(np.tile(logs, fit.copies))
    lost = np.flatnonzero((products == 0) | ~np.isfinite(products))
    lost_at, notices = None, []
    if math.isinf(sums[-1]):
        notices.append(impossible_notice(fit))
    if len(lost) and math.isfinite(sums[lost[0]]):
        lost_at = int(lost[0]) + 1
        if products[lost[0]]:
            products[lost[0] :] = math.inf
            notices.append(Notice("overflow", "The product is too large for a computer to hold."))
    quantities = {"n": fit.n, "guess": theta, "product": products[-1], "loglik": sums[-1]}
    if lost_at:
        quantities["product_lost_at"] = lost_at
    return LogResult(
        fit, theta, logs, factors, products, sums, lost_at, quantities=quantities, notices=notices
    )


VIEW = View(
    "logs",
    "Log-likelihood",
    "Why add logs instead of multiplying?",
    LogSettings,
    compute,
    [
        Preset("underflow", "2,000 tosses underflow"),
        Preset("ten-factors", "Ten tosses, one by one", {"copies": 1}),
        Preset(
            "overflow",
            "Large densities overflow",
            {"family": "normal", "typed": {"x": [1.02, 0.99, 1.0, 1.01, 0.98]}, "copies": 100},
        ),
    ],
)
