"""The priors above their posteriors, each pair in one colour."""

from collections.abc import Callable

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import Digits, Window
from estimgui.panels.bayes.common.wording import Pair
from estimgui.panels.bayes.rivals.model import RIVAL_KEYS, RivalResult, RivalSettings
from estimgui.scene.marks import Chart, Mark, Role
from estimgui.scene.scene import Headline, Scene, stack
from estimgui.text.numbers import show

_NAMES = ("First", "Second", "Third")
_ROLES: tuple[Role, ...] = ("estimate", "rival2", "rival3")


def _setting(key: str) -> Callable[[Pair], Changes]:
    return lambda pair: {key: pair}


def draw(settings: RivalSettings, sample: Sample, result: RivalResult) -> Scene:
    evidence = result.studies[0].evidence
    priors = [study.prior for study in result.studies]
    posteriors = [study.posterior for study in result.studies]
    whole = Window.around(evidence, *priors, *posteriors, evidence.likelihood)
    window = Window.close_to(evidence, *posteriors) if settings.zoom else whole
    setters = [charts.own_prior(settings), *map(_setting, RIVAL_KEYS)]
    before: list[Mark] = []
    after = window.likelihood(evidence)
    headlines: list[Headline] = []
    for study, name, role, setter in zip(result.studies, _NAMES, _ROLES, setters, strict=False):
        before.insert(len(headlines), whole.curve(study.prior, role, name, line="dashdot"))
        before.append(charts.prior_handle(study.prior, setter, f"{name} prior", role))
        after.append(window.curve(study.posterior, role, name, line="solid", answer=True))
        digits = Digits.of(study)
        note = f"prior mean {show(study.prior.mean)}"
        headlines.append(
            Headline(f"{name} posterior mean", digits(study.posterior.mean), note, role)
        )
    headlines.append(Headline("MLE", digits(evidence.mle), "the data alone", "data"))
    sliders = charts.hints(evidence, priors[0])
    for key, prior in zip(RIVAL_KEYS, priors[1:], strict=False):
        sliders[key] = charts.pair_hints(evidence, (float(prior.a), float(prior.b)))
    layout = stack(
        Chart(
            "priors",
            "Priors",
            whole.axis(),
            whole.density_axis(*priors),
            before,
            hint="Drag any prior",
        ),
        Chart(
            "posteriors",
            "Posteriors",
            window.axis(),
            window.density_axis(*posteriors, evidence.likelihood),
            after,
        ),
    )
    actions = [*charts.data_actions(settings, evidence), charts.zoom_action(settings.zoom)]
    return Scene(
        layout,
        headlines,
        _sentence(result),
        actions=actions,
        sliders=sliders,
        explains=("no_data",),
    )


def _sentence(result: RivalResult) -> str:
    evidence = result.studies[0].evidence
    apart = f"{show(result.gap_before)} apart" if result.gap_before else "together"
    start = f"The means began {apart}"
    if not evidence.n:
        return f"{start}, and with no data they stay there."
    doubt = min(study.posterior.sd for study in result.studies)
    verdict = (
        "That is less than one posterior SD: the choice among these priors matters little."
        if result.gap_after < doubt
        else "That is more than one posterior SD: the choice of prior still matters."
    )
    return f"{start} and are {show(result.gap_after)} apart after {evidence.in_words()}. {verdict}"
