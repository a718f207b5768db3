"""How the posterior combines the prior and the data."""

from estimgui.panels.bayes.common.charts import ParameterFormat
from estimgui.panels.bayes.common.compute import BayesianUpdate
from estimgui.panels.bayes.common.findings import PosteriorIsPrior, conflict_findings
from estimgui.scene.finding import Finding


class WeightedAverage(Finding):
    mean: float
    prior_mean: float
    prior_weight: float
    mle: float
    data_weight: float
    digits: int
    text = (
        "The posterior mean, {mean:{digits}}, is a weighted average of the prior mean, "
        "{prior_mean:{digits}} (weight {prior_weight}), and the MLE, {mle:{digits}} (weight "
        "{data_weight})."
    )


class MapIsMle(Finding):
    text = "The prior is flat, so the MAP equals the MLE."


class CentredOnSampleMean(Finding):
    mean: float
    digits: int
    text = (
        "The prior for μ is flat, so the posterior is centred on the sample mean, {mean:{digits}}."
    )


class StudentPosterior(Finding):
    df: int
    text = "Because σ is unknown, it is a t distribution with {df:degree} of freedom."


def findings_of(update: BayesianUpdate) -> list[Finding]:
    observed, weight, written = update.observed, update.prior_weight, ParameterFormat.of(update)
    if (mle := observed.mle) is None:
        return [PosteriorIsPrior()]
    mle, digits = written.cleaned(mle), written.count
    if not update.has_proper_prior:
        shape = [StudentPosterior(observed.n - 1)] if observed.model.estimates_sigma else []
        return [CentredOnSampleMean(mle, digits), *shape]
    data_weight = observed.n / (update.prior_sample_size + observed.n)
    average = WeightedAverage(
        written.cleaned(update.posterior.mean), update.prior.mean, weight, mle, data_weight, digits
    )
    return [*([MapIsMle()] if update.prior.is_flat else conflict_findings(update)), average]
