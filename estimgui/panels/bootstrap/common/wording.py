"""The bootstrap's numbers as people read them."""

import math

from estimgui.panels.bootstrap.common.compute.bootstrap import Findings
from estimgui.panels.bootstrap.common.settings import BootstrapSettings
from estimgui.scene.scene import Headline
from estimgui.stats.resampling.intervals import METHODS
from estimgui.text.numbers import percent, show
from estimgui.text.precision import digits_for, level_name, plus_minus
from estimgui.text.sentences import capitalized


def near(value: float, error: float) -> str:
    """With as many digits as it takes to tell apart values that are `error` apart."""
    return show(value, digits_for(value, 2 * error) if math.isfinite(value) else 3)


def unsaid(method: str, *said: str) -> list[str]:
    """The notices to leave out: those in `said`, and those about methods that are not shown."""
    return [*said, *(f"no_{other}" for other in METHODS if other != method)]


def quantity(settings: BootstrapSettings, names: tuple[str, ...], groups: tuple[str, ...]) -> str:
    """What the statistic is of, for an axis."""
    label = capitalized(settings.chosen.label)
    if groups:
        return f"{label}, {groups[0]} − {groups[1]}"
    return f"{label} of {names[0]}" if len(names) == 1 else label


def quantity_of(found: Findings) -> str:
    return quantity(found.settings, found.data.names, found.data.groups)


def estimate_headline(found: Findings) -> Headline:
    sizes = " and ".join(
        f"{len(column):,}" for column in found.data.columns[: len(found.data.groups) or 1]
    )
    value = near(found.estimate, found.replicates.standard_error)
    return Headline("Estimate", value, f"from n = {sizes}", "estimate")


def simulated_note(error: float, exact: float = math.nan) -> str:
    """A simulated number's own error, and where it would settle if theory says."""
    if not (margin := plus_minus(error)):
        return ""
    return f"{margin} simulation" if math.isnan(exact) else f"{margin}; tends to {show(exact)}"


def error_headline(found: Findings) -> Headline:
    replicates = found.replicates
    note = simulated_note(replicates.standard_error_error, found.run.bootstrap.ideal_error)
    return Headline("Bootstrap SE", show(replicates.standard_error), note)


def formula_headline(found: Findings) -> Headline:
    formula = found.settings.chosen.formula
    if found.settings.chosen.extreme:
        share = percent(found.replicates.share_at_estimate, 1)
        return Headline("Tied with estimate", share, "of resamples")
    if formula is None:
        return Headline("Formula SE", "none", "no simple formula")
    label = f"SE if {formula.assumes}" if formula.assumes else "Formula SE"
    return Headline(label, show(found.run.bootstrap.formula_error), formula.text)


def interval_headline(found: Findings, method: str) -> Headline:
    level, interval = level_name(found.settings.level), found.best(method)
    if interval is None:
        return Headline(f"{level} interval", "undefined")
    low, high = (near(end, found.replicates.standard_error) for end in interval.ends)
    errors = [plus_minus(error) or "± 0" for error in interval.errors]
    note = ", ".join(errors) if 0 < sum(interval.errors) < math.inf else ""
    return Headline(f"{level} {interval.label}", f"{low} to {high}", note and f"ends {note}")
