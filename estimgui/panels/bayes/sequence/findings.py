"""What the latest observation changed."""

from estimgui.panels.bayes.common.charts import ParameterFormat
from estimgui.panels.bayes.common.findings import PosteriorIsPrior
from estimgui.panels.bayes.sequence.model import SequenceResult
from estimgui.scene.finding import Finding


class LatestUpdate(Finding):
    latest: float
    before: float
    after: float
    digits: int
    text = (
        "The latest observation is {latest:{digits}}. The posterior mean was {before:{digits}} "
        "and is now {after:{digits}}. This posterior is the prior for the next observation."
    )


class PosteriorSoFar(Finding):
    n: int
    median: float
    digits: int
    text = (
        "After {n:observation}, the posterior median is {median:{digits}}. This posterior is "
        "the prior for the next observation."
    )


def findings_of(result: SequenceResult) -> list[Finding]:
    update, written = result.update, ParameterFormat.of(result.update)
    if not len(result.seen):
        return [PosteriorIsPrior()]
    before = [*update.proper_priors, *result.earlier]
    if not before or not before[-1].has_mean:
        return [
            PosteriorSoFar(
                len(result.seen), written.cleaned(update.posterior.median), written.count
            )
        ]
    was, now = map(written.cleaned, (before[-1].mean, update.posterior.mean))
    return [LatestUpdate(float(result.seen[-1]), was, now, written.count)]
