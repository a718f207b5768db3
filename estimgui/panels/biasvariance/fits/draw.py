"""Many fits beside the stacked bias², variance and noise."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import (
    ERROR,
    TOO_FEW,
    best_star,
    bias_headline,
    dial_axis,
    dial_chart,
    dial_handle,
    fits_chart,
    simulated_note,
    stacked_bands,
)
from estimgui.panels.biasvariance.common.settings.complexity import DEGREE
from estimgui.panels.biasvariance.fits.model import FitsResult, FitsSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Mark, Points, Segments
from estimgui.scene.scene import Headline, Scene, SliderHint, row
from estimgui.text.numbers import count, percent, show, superscript


def _bars(result: FitsResult, noise2: float | None) -> list[Mark]:
    left, right, errors = result.levels - 0.38, result.levels + 0.38, result.errors
    total = errors.error
    marks: list[Mark] = [
        Bars(left, right, errors.bias2, role="bias", label="Bias²", fit=False),
        Bars(left, right, total, errors.bias2, role="variance", label="Variance", fit=False),
    ]
    if noise2 is not None:
        marks.append(
            Bars(
                left,
                right,
                total + noise2,
                total,
                role="muted",
                label="Noise",
                opacity=0.3,
                fit=False,
            )
        )
    return marks


def _ladder(settings: FitsSettings, result: FitsResult) -> Chart:
    dial, levels, error = settings.dial, result.levels, result.errors.error
    noise2 = result.picture.population.noise**2
    stacked = noise2 if settings.show_noise else None
    marks = stacked_bands(levels, result.errors, stacked) if dial.log else _bars(result, stacked)
    if settings.has_powers:
        names = ["You", *(f"{degree + 1:.0f}" for degree in levels[1:])]
        axis = Axis("Terms in a whole polynomial", (-0.6, levels[-1] + 0.6), categories=names)
    else:
        axis = dial_axis(dial, levels)
    tops = error + (stacked or 0)
    if dial.log:
        marks.append(Curve(levels, tops, role="error", weight="thin", fit=False))
    at, simulated = result.simulated_levels, result.simulated.error + (stacked or 0)
    reach = 2 * result.simulated.error_se
    marks += [
        Segments(at, simulated - reach, at, simulated + reach, role="data", fit=False),
        Points(at, simulated, label="Simulated", size=5, fit=False),
    ]
    # A wild level leaves through the top rather than flattening the rest, unless it is the choice.
    finite = error[np.isfinite(error)]
    top = noise2
    if len(finite):
        top = np.fmax(min(finite.max(), max(8 * finite.min(), noise2)), error[result.chosen])
    ceiling = 1.12 * (top + (stacked or 0))
    marks, y_axis = as_answer(marks), Axis(ERROR, include=(0, ceiling))
    title = "Exact error on new data" if stacked else "Exact error against the truth"
    if settings.has_powers:
        return Chart("errors_by_part", title, axis, y_axis, marks)
    star = [] if result.best is None else [best_star(levels[result.best], tops[result.best])]
    handle = dial_handle(dial, settings.level)
    return dial_chart(title, axis, y_axis, [*marks, handle, *star], handle)


def _powers_sentence(settings: FitsSettings, result: FitsResult) -> str:
    terms, error = count(len(settings.powers), "term"), result.errors.error
    parity = result.picture.population.parity
    useful = [power for power in settings.powers if (int(power) % 2 == 1) == (parity == "odd")]
    if parity and settings.powers and not useful and settings.design == "even":
        return (
            f"The truth is {parity} and none of your powers is, so the average fit is flat at "
            "zero. Adding more of the wrong kind would only add variance."
        )
    if result.best is None:
        return f"With {terms} the error is {show(error[0])}."
    rival = f"the best whole polynomial ({result.levels[result.best] + 1:.0f} terms)"
    best = error[result.best]
    if np.isclose(error[0], best, rtol=1e-9, atol=0):
        return f"Your fit ties with {rival}. Can you beat it by dropping a power?"
    if error[0] < best:
        return (
            f"With {terms} you beat {rival}: {show(error[0])} against {show(best)}. "
            "Which powers you use matters more than how many."
        )
    return f"With {terms} you lose to {rival}: {show(error[0])} against {show(best)}."


def _sentence(settings: FitsSettings, result: FitsResult) -> str:
    errors, chosen = result.errors, result.chosen
    error = errors.error[chosen]
    if np.isnan(error):
        return TOO_FEW
    if settings.has_powers:
        return _powers_sentence(settings, result)
    if settings.show_noise:
        noise2 = result.picture.population.noise**2
        return (
            f"On new data the noise adds σ² = {show(noise2)} whatever the model. With "
            f"{settings.dial.phrase(settings.level)} that is {percent(noise2 / (noise2 + error))} "
            "of the error, and neither a better fit nor more data removes it."
        )
    assert result.best is not None
    dial, parity = settings.dial, result.picture.population.parity
    name = dial.phrase(settings.level)
    bias, variance = (percent(part[chosen] / error) for part in (errors.bias2, errors.variance))
    if result.interpolates and chosen != result.best:
        return (
            f"With {name} each fit passes through all {settings.n} points, noise and all. "
            f"Variance is {variance} of the error."
        )
    degree = settings.degree
    is_symmetric = dial is DEGREE and parity and settings.design == "even"
    is_telling = degree >= 2 and (degree <= 4 or errors.bias2[chosen] > errors.variance[chosen])
    if is_symmetric and is_telling and (degree % 2 == 0) == (parity == "odd"):
        return (
            f"Degree {degree} loses to degree {degree - 1}. The truth is {parity} and the x values "
            f"are symmetric, so x{superscript(degree)} removes no bias; it only adds variance."
        )
    if error <= 1.02 * errors.error[result.best]:
        verdict = "at" if chosen == result.best else "close to"
        return (
            f"With {name} the error is {verdict} the lowest plotted: bias² is {bias} of it and "
            f"variance {variance}. Drag the orange line to trade one for the other."
        )
    best = dial.phrase(result.levels[result.best])
    if (chosen < result.best) == dial.loosens:
        return (
            f"With {name} the fits are too stiff: their average misses the truth, and bias² is "
            f"{bias} of the error. The best fit has {best}."
        )
    if errors.bias2[chosen] > errors.variance[chosen]:
        return (
            f"With {name} the fits are too flexible: even their average strays from the truth "
            f"between the points, and bias² is {bias} of the error. The best fit has {best}."
        )
    return (
        f"With {name} the fits are too flexible: each one chases its own noise, and variance is "
        f"{variance} of the error. The best fit has {best}."
    )


def draw(settings: FitsSettings, sample: Sample, result: FitsResult) -> Scene:
    errors, chosen = result.errors, result.chosen
    simulated, checked = result.simulated, result.simulated_chosen
    noise2 = result.picture.population.noise**2
    level = settings.dial.setting(result.levels, result.best)
    best = Headline(f"Best {settings.dial.noun}", show(level, 2), "of those plotted")
    if settings.has_powers and level:
        best = Headline("Best polynomial", f"{level + 1} terms", f"degree {level}")
    headlines = [
        bias_headline("Bias²", errors.bias2[chosen], errors.error[chosen]),
        Headline(
            "Variance",
            show(errors.variance[chosen]),
            simulated_note(simulated.variance[checked], simulated.variance_se[checked]),
            "variance",
        ),
        Headline(
            "Bias² + variance",
            show(errors.error[chosen]),
            simulated_note(simulated.error[checked], simulated.error_se[checked]),
            "error" if settings.dial.log else None,
        ),
        Headline(
            "Error on new data", show(errors.error[chosen] + noise2), f"adds noise {show(noise2)}"
        ),
        best,
    ]
    return Scene(
        row(fits_chart(result.picture, sample), _ladder(settings, result)),
        headlines,
        _sentence(settings, result),
        sliders={"neighbours": [SliderHint((1, settings.n))]},
    )
