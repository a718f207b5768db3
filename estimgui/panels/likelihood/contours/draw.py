"""The likelihood's contours, beside the data or the two profiles."""

from functools import partial

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.common.charts import (
    BELOW_CHART,
    data_chart,
    or_data_alone,
    slider_hint,
)
from estimgui.panels.likelihood.common.wording import MOMENT_NOTICES, loglik_of, value_of
from estimgui.panels.likelihood.contours.findings import findings_of
from estimgui.panels.likelihood.contours.model import ContourResult, ContourSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Contours, Curve, Handle, Mark, Points, Role
from estimgui.scene.scene import Action, PaneLayout, Scene, headline, row, stack
from estimgui.stats.families import Parameter
from estimgui.text.numbers import show
from estimgui.text.precision import level_name

_PROFILE_ROLES: tuple[Role, Role] = ("rival1", "rival2")


def _moved(result: ContourResult, *theta: float) -> Changes:
    axes = result.grid.axes
    return {"guess": [min(max(v, axis[0]), axis[-1]) for v, axis in zip(theta, axes, strict=True)]}


def _parameter(result: ContourResult, axis: int) -> Parameter:
    return result.fit.family.parameters[result.pair[axis]]


def _axis(result: ContourResult, index: int) -> Axis:
    return Axis(parameter_name(_parameter(result, index)), result.grid.spans[index])


def _contour_chart(settings: ContourSettings, result: ContourResult) -> Chart:
    fit, (across, up) = result.fit, result.grid.axes
    first, second = result.pair
    # The root of the drop is nearly a cone, which a coarse grid traces well.
    cone = np.sqrt(np.clip(result.grid.drops, 0, 1e4))
    levels = np.sqrt(result.cutoff) * np.array([0.33, 0.67, 1, 1.5, 2.2])
    region = f"Approx. {level_name(settings.level)} region"
    marks: list[Mark] = [
        Contours(across, up, cone, levels, filled=True),
        Contours(
            across, up, cone, [result.cutoff**0.5], role="data", weight="normal", label=region
        ),
    ]
    if result.ellipse is not None:
        label = "Expected ellipse" if fit.observed is None else "Wald ellipse"
        marks.append(Curve(result.ellipse[0], result.ellipse[1], role="theory", label=label))
    for profile, role in zip(result.profiles, _PROFILE_ROLES, strict=False):
        marks.append(
            Curve(profile.path[0], profile.path[1], role=role, weight="thin", line="solid")
        )
    marks = as_answer(marks)
    if settings.source == "simulated":
        marks.append(
            Points(
                settings.truth[first],
                settings.truth[second],
                role="truth",
                shape="star",
                label="Truth",
                size=12,
            )
        )

    def move(x: float, y: float) -> Changes:
        return _moved(result, x, y)

    marks += [
        Points(
            fit.mle[first],
            fit.mle[second],
            role="estimate",
            shape="diamond",
            label="MLE",
            answer=True,
        ),
        Handle("Your guess", result.theta[0], result.theta[1], move),
    ]
    axes = _axis(result, 0), _axis(result, 1)
    return Chart(
        "contours", "Log-likelihood", *axes, marks, hint="Drag the point", click=move, slide=True
    )


def _profile_chart(result: ContourResult, index: int) -> Chart:
    profile, other = result.profiles[index], _parameter(result, 1 - index).symbol
    grid = profile.path[index]

    def move(x: float, y: float) -> Changes:
        return _moved(result, *(x if i == index else v for i, v in enumerate(result.theta)))

    best, held = (
        np.maximum(-drops, BELOW_CHART) for drops in (profile.drops, result.slices[index])
    )
    marks = [
        Curve(
            grid,
            best,
            role=_PROFILE_ROLES[index],
            line="solid",
            label=f"best {other}",
            answer=True,
        ),
        Curve(grid, held, role="guess", weight="thin", label=f"{other} fixed", answer=True),
        Handle("Your guess", result.theta[index], None, move, "x"),
    ]
    title = f"Profile of {_parameter(result, index).symbol}"
    return Chart(
        ("first_profile", "second_profile")[index],
        title,
        _axis(result, index),
        Axis("ℓ − maximum", (-6, 1.4)),
        marks,
    )


@or_data_alone
def draw(settings: ContourSettings, sample: Sample, result: ContourResult) -> Scene:
    fit = result.fit
    side: PaneLayout
    if result.profiles:
        side = stack(_profile_chart(result, 0), _profile_chart(result, 1))
    else:
        side = data_chart(settings, sample, fit, result.point, {"guess": result.theta})
    note = f"maximum {loglik_of(fit.top)}"
    headlines = [
        headline(result, "loglik", "Log-likelihood", write=loglik_of, note=note, role="guess")
    ]
    headlines += [
        headline(
            result,
            f"mle[{index}]",
            f"MLE of {parameter.symbol}",
            write=partial(value_of, fit, index),
            note=f"SE {show(fit.standard_error(index))}",
            role="estimate",
        )
        for index, parameter in enumerate(fit.family.parameters)
        if index in result.pair
    ]
    if fit.moments and not fit.family.moments_are_mle:
        symbols = ", ".join(parameter.symbol for parameter in fit.family.parameters)
        headlines.append(
            headline(
                result,
                "moments",
                "Method of moments",
                write=lambda pair: ", ".join(value_of(fit, *each) for each in enumerate(pair)),
                note=f"for {symbols}",
            )
        )
    headlines.append(
        headline(
            result,
            "correlation",
            "Correlation",
            write=lambda value: show(value and round(value, 9)),
            note="from the ellipse",
        )
    )
    hints = [
        slider_hint(fit, result.pair[i], result.grid.spans[i], result.theta[i]) for i in (0, 1)
    ]
    return Scene(
        row(_contour_chart(settings, result), side, weights=[5, 4]),
        headlines,
        findings_of(result, settings.level),
        actions=[
            Action("Go to the maximum", lambda s: {"guess": [fit.mle[i] for i in result.pair]})
        ],
        sliders={"guess": hints},
        explains=MOMENT_NOTICES,
        main=["contours", "first_profile", "second_profile"],
    )
