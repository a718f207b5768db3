"""The bootstrap's numbers as people read them."""

import math
from functools import partial

from estimgui.formulas.errors import shortened
from estimgui.model.view import Result
from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapResult, BootstrapSummary
from estimgui.panels.bootstrap.common.settings import BootstrapSettings
from estimgui.scene.scene import Headline, headline
from estimgui.stats.resampling.intervals import METHODS
from estimgui.text.numbers import percent, show
from estimgui.text.precision import digits_for, level_name, plus_minus, without_residue
from estimgui.text.sentences import capitalized


def near(value: float, error: float) -> str:
    """With as many digits as it takes to tell apart values that are `error` apart."""
    return show(
        value and without_residue(value, error),
        digits_for(value, 2 * error) if math.isfinite(value) else 3,
    )


def omitted_notices(method: str, *explained: str) -> list[str]:
    """Those that are `explained` elsewhere, and those about methods that are not shown."""
    return [*explained, *(f"no_{other}" for other in METHODS if other != method)]


def quantity(settings: BootstrapSettings, names: tuple[str, ...], groups: tuple[str, ...]) -> str:
    """What the statistic is of, for an axis."""
    if settings.is_typed:
        return shortened(settings.formula)
    label = capitalized(settings.chosen.label)
    if groups:
        return f"{label}, {groups[0]} − {groups[1]}"
    return f"{label} of {names[0]}" if len(names) == 1 else label


def quantity_of(found: BootstrapSummary) -> str:
    return quantity(found.settings, found.data.names, found.data.groups)


def estimate_headline(result: BootstrapResult) -> Headline:
    found = result.found
    sizes = " and ".join(
        f"{len(column):,}" for column in found.data.columns[: len(found.data.groups) or 1]
    )
    write = partial(near, error=found.replicates.standard_error)
    return headline(result, "estimate", "Estimate", write=write, note=f"from n = {sizes}")


def truth_headline(result: Result, error: float) -> Headline:
    write = partial(near, error=error)
    return headline(
        result, "truth", "True value", write=write, note="in the population", role="truth"
    )


def simulated_note(error: float, exact: float = math.nan) -> str:
    """A simulated number's own error, and where it would settle if theory says."""
    if not (margin := plus_minus(error)):
        return ""
    return f"{margin} (Monte Carlo)" if math.isnan(exact) else f"{margin}; tends to {show(exact)}"


def error_headline(result: BootstrapResult) -> Headline:
    found = result.found
    note = simulated_note(found.standard_error_error, found.run.bootstrap.ideal_error)
    return headline(result, "standard_error", "Bootstrap SE", note=note)


def formula_headlines(result: BootstrapResult) -> list[Headline]:
    """What theory says about this statistic, if anything."""
    statistic = result.found.settings.chosen
    if statistic.extreme:
        label, write = "Equal to the estimate", partial(percent, decimals=1)
        return [headline(result, "share_at_estimate", label, write=write, note="of the resamples")]
    if not (formula := statistic.formula):
        return []
    label = f"SE if {formula.assumes}" if formula.assumes else "Formula SE"
    return [headline(result, "formula_standard_error", label, note=formula.text)]


def interval_headline(result: BootstrapResult, method: str) -> Headline:
    found = result.found
    level, interval = level_name(found.settings.level), found.best(method)
    if interval is None:
        return headline(result, "percentile_interval", f"{level} interval")
    errors = [plus_minus(error) for error in interval.errors]
    return headline(
        result,
        f"{interval.method}_interval",
        f"{level} {interval.label}",
        write=lambda ends: " to ".join(near(end, found.replicates.standard_error) for end in ends),
        note=f"ends {', '.join(errors)}" if all(errors) else "",
    )
