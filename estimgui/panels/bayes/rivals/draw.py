"""The priors above their posteriors, each pair in one colour."""

from collections.abc import Callable

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import ParameterAxis, ParameterFormat
from estimgui.panels.bayes.common.wording import PriorParameters
from estimgui.panels.bayes.rivals.findings import findings_of
from estimgui.panels.bayes.rivals.model import RIVAL_KEYS, RivalResult, RivalSettings
from estimgui.scene.marks import Chart, Mark, Role
from estimgui.scene.scene import Headline, Scene, headline, stack

_NAMES = ("First", "Second", "Third")
_ROLES: tuple[Role, ...] = ("estimate", "rival2", "rival3")


def _setting(key: str) -> Callable[[PriorParameters], Changes]:
    return lambda pair: {key: pair}


def draw(settings: RivalSettings, sample: Sample, result: RivalResult) -> Scene:
    observed = result.updates[0].observed
    priors = [update.prior for update in result.updates]
    posteriors = [update.posterior for update in result.updates]
    whole = ParameterAxis.around(observed, *priors, *posteriors, observed.likelihood)
    theta_axis = ParameterAxis.close_to(observed, *posteriors) if settings.zoom else whole
    setters = [charts.own_prior(settings), *map(_setting, RIVAL_KEYS)]
    before: list[Mark] = []
    after = theta_axis.likelihood(observed)
    headlines: list[Headline] = []
    for update, name, role, setter in zip(result.updates, _NAMES, _ROLES, setters, strict=False):
        before.insert(len(headlines), whole.curve(update.prior, role, name, line="dashdot"))
        before.append(charts.prior_handle(update.prior, setter, f"{name} prior", role))
        after.append(theta_axis.curve(update.posterior, role, name, line="solid", answer=True))
        digits = ParameterFormat.of(update)
        note = f"prior mean {digits(update.prior.mean)}"
        headlines.append(
            headline(
                result,
                f"posterior_means[{len(headlines)}]",
                f"{name} posterior mean",
                write=digits,
                note=note,
                role=role,
            )
        )
    headlines.append(charts.mle_headline(result, digits))
    sliders = charts.hints(observed, priors[0])
    for key, prior in zip(RIVAL_KEYS, priors[1:], strict=False):
        sliders[key] = charts.pair_hints(observed, (float(prior.a), float(prior.b)))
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
            theta_axis.axis(),
            theta_axis.density_axis(*posteriors, observed.likelihood),
            after,
        ),
    )
    actions = [*charts.data_actions(settings, observed), charts.zoom_action(settings.zoom)]
    return Scene(
        layout,
        headlines,
        findings_of(result),
        actions=actions,
        sliders=sliders,
        explains=("no_data",),
        main=["priors", "posteriors"],
    )
