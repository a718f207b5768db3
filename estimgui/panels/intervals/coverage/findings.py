from estimgui.panels.intervals.coverage.model import CoverageResult, CoverageSettings, Rival
from estimgui.scene.finding import Finding
from estimgui.stats.inference.coverage import TOO_LOW


class ExactCoverages(Finding):
    text = (
        "In the long run, the {first} interval contains the truth in {first_share:%1} of samples, "
        "and the {second} interval in {second_share:%1}. Both aim for {percent:4}%."
    )
    first: str
    first_share: float
    second: str
    second_share: float
    percent: float


class SimulatedCoverages(ExactCoverages):
    text = (
        "The {first} interval contains the truth in {first_share:%1} of these samples, "
        "and the {second} interval in {second_share:%1}. Both aim for {percent:4}%."
    )


class MostlyTooLow(Finding):
    text = "When the {method} interval misses, it is usually too low."
    method: str


class MostlyTooHigh(MostlyTooLow):
    text = "When the {method} interval misses, it is usually too high."


def _side(rival: Rival) -> list[Finding]:
    if (side := rival.tally.usual_miss) is None:
        return []
    return [(MostlyTooLow if side == TOO_LOW else MostlyTooHigh)(rival.method.label)]


def findings(settings: CoverageSettings, result: CoverageResult) -> list[Finding]:
    one, other = result.rivals[settings.method], result.rivals[settings.rival]
    shares = one.tally.coverage, other.tally.coverage
    names, percent = (one.method.label, other.method.label), 100 * settings.level
    if one.exact is not None and other.exact is not None:
        return [ExactCoverages(names[0], one.exact, names[1], other.exact, percent), *_side(one)]
    return [SimulatedCoverages(names[0], shares[0], names[1], shares[1], percent), *_side(one)]
