"""What the typed prior does to the posterior."""

import numpy as np

from estimgui.panels.bayes.typed.model import TypedPriorResult
from estimgui.scene.finding import Finding


class ImproperPosterior(Finding):
    text = (
        "The prior multiplied by the likelihood has an infinite area, so there is no posterior "
        "distribution."
    )


class ImproperPriorWorks(Finding):
    text = (
        "Your prior is improper: it has an infinite area. With these data, the posterior still "
        "has a finite area."
    )


class PriorExcludesMle(Finding):
    text = "Your prior is zero around the MLE, so the posterior is zero there too."


class PosteriorIsProduct(Finding):
    text = (
        "The posterior is your prior multiplied by the likelihood, and then scaled to have area 1."
    )


def findings(result: TypedPriorResult) -> list[Finding]:
    if result.posterior is None:
        return [ImproperPosterior()]
    if result.mle is not None:
        limits = result.prior.limits
        near = result.mle + 1e-6 * (abs(result.mle) or 1) * np.array([-1, 1])
        near = near[(limits.low < near) & (near < limits.high)]
        if (result.prior.log_density(near) == -np.inf).all():
            return [PriorExcludesMle()]
    return [PosteriorIsProduct() if result.prior.is_proper else ImproperPriorWorks()]
