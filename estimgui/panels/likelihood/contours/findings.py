"""Which way the contours slope, and where the guess lies."""

from estimgui.panels.likelihood.contours.model import ContourResult
from estimgui.scene.finding import Finding


class ContoursRise(Finding):
    first: str
    second: str
    text = (
        "Near the maximum the contours slope upward: a larger {first} fits best with a larger "
        "{second}."
    )


class ContoursFall(Finding):
    first: str
    second: str
    text = (
        "Near the maximum the contours slope downward: a larger {first} fits best with a "
        "smaller {second}."
    )


class NearlyUncorrelated(Finding):
    first: str
    second: str
    text = "The estimated correlation between the MLEs of {first} and {second} is close to 0."


class GuessInside(Finding):
    level: float
    text = "Your guess is inside the approximate {level:4}% confidence region."


class GuessOutside(Finding):
    level: float
    text = "Your guess is outside the approximate {level:4}% confidence region."


def findings_of(result: ContourResult, level: float) -> list[Finding]:
    first, second = (result.fit.family.parameters[index].symbol for index in result.pair)
    is_inside = result.fit.top - result.loglik <= result.cutoff
    place = (GuessInside if is_inside else GuessOutside)(100 * level)
    if result.correlation is None:
        return [place]
    if abs(result.correlation) < 0.15:
        return [NearlyUncorrelated(first, second), place]
    return [(ContoursRise if result.correlation > 0 else ContoursFall)(first, second), place]
