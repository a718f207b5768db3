"""The posterior and its chains, cached, and the exact values that stand beside them."""

import math
from collections.abc import Sequence
from functools import lru_cache

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.panels.mcmc.common.settings import ChainSettings
from estimgui.stats.mcmc.likelihoods import as_point
from estimgui.stats.mcmc.posterior import Posterior
from estimgui.stats.mcmc.samplers import Chain, chain_noise
from estimgui.text.messages import InputError, Notice

_START_SHARES = ((0.003, 0.997), (0.997, 0.003), (0.01, 0.01), (0.99, 0.99))
_SINGLE_START_SHARES = (0.003, 0.997, 0.1, 0.9)

_posteriors: Memo[Posterior] = Memo(2)
_chains: Memo[list[Chain]] = Memo(12)
"""Each list holds the longest such chain so far."""


def posterior_of(settings: ChainSettings, sample: Sample) -> Posterior:
    family, prior = settings.model, ChainSettings.prior.read(settings)

    def make() -> Posterior:
        if not len(sample):
            raise InputError("There are no observations; add a row.")
        family.check(sample["x"], sample.rows)
        return Posterior(family, sample["x"], prior)

    return _posteriors.get((family, prior, sample), make)


def is_possible(posterior: Posterior, theta: Sequence[float]) -> bool:
    return math.isfinite(posterior.log_density(*as_point(theta)))


@lru_cache(maxsize=4)
def _start(posterior: Posterior, number: int) -> tuple[float, ...]:
    """Far out in the tails, and on a different side for each chain."""
    shares = _START_SHARES[number] if posterior.size == 2 else [_SINGLE_START_SHARES[number]]
    pairs = zip(posterior.exact.marginals, shares, strict=True)
    start = tuple(min(max(m.quantile(share), m.span[0]), m.span[1]) for m, share in pairs)
    return start if is_possible(posterior, start) else posterior.exact.peak


def chain_of(
    settings: ChainSettings,
    posterior: Posterior,
    number: int,
    start: tuple[float, ...] | None,
    steps: int,
) -> Chain:
    """At least `steps` long."""

    def begin() -> list[Chain]:
        theta = start if start and is_possible(posterior, start) else _start(posterior, number)
        return [Chain.at(theta)]

    key = posterior, settings.sampler, settings.tuning, settings.seed, number, start
    longest = _chains.get(key, begin)
    if (done := len((chain := longest[0]).uniforms)) < steps:
        noise = chain_noise(settings.seed, number, steps)[done:]
        longest[0] = chain = settings.method.extend(posterior, chain, settings.tuning, noise)
    return chain


def start_notices(posterior: Posterior, *starts: tuple[float, ...] | None) -> list[Notice]:
    """New data or a new prior can rule out a start, which only a chart with a chain can move."""
    text = "The posterior density is 0 at a start that you chose, so that chain starts elsewhere."
    is_ruled_out = any(start and not is_possible(posterior, start) for start in starts)
    return [Notice("impossible_start", text)] if is_ruled_out else []


def exact_quantities(posterior: Posterior) -> tuple[dict[str, object], list[Notice]]:
    means = [each.mean for each in posterior.exact.marginals]
    sds = [each.sd for each in posterior.exact.marginals]
    text = (
        "The posterior has very heavy tails, so an exact mean or SD is undefined or cannot be "
        "computed. The mean and SD of the draws may never settle."
    )
    notices = [Notice("heavy_tails", text)] if None in sds else []
    return {"exact_mean": means, "exact_sd": sds}, notices
