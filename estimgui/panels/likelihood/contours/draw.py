"""The likelihood's contours, beside the data or the two profiles."""

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.common.charts import data_chart, or_data_alone
from estimgui.panels.likelihood.common.wording import MOMENT_NOTICES, loglik_of, value_of
from estimgui.panels.likelihood.contours.model import ContourResult, ContourSettings
from estimgui.panels.likelihood.curve.draw import PLUNGE, slider_hint
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Contours, Curve, Handle, Mark, Points, Role
from estimgui.scene.scene import Action, Headline, PaneLayout, Scene, row, stack
from estimgui.text.numbers import show
from estimgui.text.precision import level_name

_PROFILE_ROLES: tuple[Role, Role] = ("rival1", "rival2")


def _moved(result: ContourResult, *theta: float) -> Changes:
    axes = result.landscape.axes
    return {"guess": [min(max(v, axis[0]), axis[-1]) for v, axis in zip(theta, axes, strict=True)]}


def _axis(result: ContourResult, index: int) -> Axis:
    return Axis(parameter_name(result.fit.family.parameters[index]), result.landscape.spans[index])


def _contour_chart(settings: ContourSettings, result: ContourResult) -> Chart:
    fit, (across, up) = result.fit, result.landscape.axes
    # The root of the drop is nearly a cone, which a coarse grid traces far better than a bowl.
    cone = np.sqrt(np.clip(result.landscape.drops, 0, 1e4))
    others = np.sqrt(result.cutoff) * np.array([0.33, 0.67, 1.5, 2.2])
    region = f"{level_name(settings.level)} region"
    marks: list[Mark] = [
        Contours(across, up, cone, others, role="muted"),
        Contours(
            across, up, cone, [result.cutoff**0.5], role="data", weight="normal", label=region
        ),
    ]
    if result.ellipse is not None:
        label = "Expected ellipse" if fit.observed is None else "Hessian's ellipse"
        marks.append(Curve(result.ellipse[0], result.ellipse[1], role="theory", label=label))
    for profile, role in zip(result.profiles, _PROFILE_ROLES, strict=False):
        marks.append(
            Curve(profile.path[0], profile.path[1], role=role, weight="thin", line="solid")
        )
    marks = as_answer(marks)
    if settings.source == "simulated":
        marks.append(
            Points(*settings.truth[:2], role="truth", shape="star", label="Truth", size=12)
        )

    def move(x: float, y: float) -> Changes:
        return _moved(result, x, y)

    marks += [
        Points(fit.mle[0], fit.mle[1], role="estimate", shape="diamond", label="MLE", answer=True),
        Handle("Your guess", result.theta[0], result.theta[1], move),
    ]
    axes = _axis(result, 0), _axis(result, 1)
    return Chart(
        "contours", "Log-likelihood", *axes, marks, hint="Drag the point", click=move, slide=True
    )


def _profile_chart(result: ContourResult, index: int) -> Chart:
    profile, other = result.profiles[index], result.fit.family.parameters[1 - index].symbol
    grid = profile.path[index]

    def move(x: float, y: float) -> Changes:
        return _moved(result, *(x if i == index else v for i, v in enumerate(result.theta)))

    best, held = (np.maximum(-drops, PLUNGE) for drops in (profile.drops, result.slices[index]))
    marks = [
        Curve(
            grid,
            best,
            role=_PROFILE_ROLES[index],
            line="solid",
            label=f"{other} at its best",
            answer=True,
        ),
        Curve(grid, held, role="guess", weight="thin", label=f"{other} held", answer=True),
        Handle("Your guess", result.theta[index], None, move, "x"),
    ]
    title = f"Profile of {result.fit.family.parameters[index].symbol}"
    return Chart(
        ("first_profile", "second_profile")[index],
        title,
        _axis(result, index),
        Axis("Drop", (-6, 1.4)),
        marks,
    )


def _sentence(settings: ContourSettings, result: ContourResult) -> str:
    first, second = (parameter.symbol for parameter in result.fit.family.parameters)
    side = "inside" if result.fit.top - result.loglik <= result.cutoff else "outside"
    where = f"Your guess is {side} the {level_name(settings.level)} region. "
    if result.correlation is None or abs(result.correlation) > 0.7:
        return where + (
            f"The hill is a ridge: a change in {first} can be made up by one in {second}, "
            "just as with collinear predictors."
        )
    if abs(result.correlation) > 0.2:
        return where + f"The hill leans: errors in {first} and {second} tend to come together."
    return where + f"The hill stands upright: an error in {first} says little about {second}."


@or_data_alone
def draw(settings: ContourSettings, sample: Sample, result: ContourResult) -> Scene:
    fit = result.fit
    side: PaneLayout
    if result.profiles:
        side = stack(_profile_chart(result, 0), _profile_chart(result, 1))
    else:
        side = data_chart(settings, sample, fit, result.theta, {"guess": result.theta})
    headlines = [
        Headline(
            "Log-likelihood", loglik_of(result.loglik), f"at best {loglik_of(fit.top)}", "guess"
        )
    ]
    for index, parameter in enumerate(fit.family.parameters):
        note = f"SE {show(fit.standard_error(index))}"
        value = value_of(fit, index, fit.mle[index])
        headlines.append(Headline(f"MLE of {parameter.symbol}", value, note, "estimate"))
    if fit.moments and not fit.family.moments_are_mle:
        values = ", ".join(value_of(fit, i, value) for i, value in enumerate(fit.moments))
        symbols = ", ".join(parameter.symbol for parameter in fit.family.parameters)
        headlines.append(Headline("Moments", values, f"for {symbols}"))
    correlation = None if result.correlation is None else round(result.correlation, 9)
    headlines.append(Headline("Correlation", show(correlation), "of the two estimates"))
    hints = [slider_hint(fit, i, result.landscape.spans[i], result.theta[i]) for i in (0, 1)]
    return Scene(
        row(_contour_chart(settings, result), side, weights=[5, 4]),
        headlines,
        _sentence(settings, result),
        actions=[Action("Go to the peak", lambda s: {"guess": fit.mle})],
        sliders={"guess": hints},
        explains=MOMENT_NOTICES,
    )
