"""The settings and notices that every view with simulated samples or intervals shares."""

from typing import Any

from estimgui.model.fields import Integer, Number, Scale
from estimgui.model.settings import Dependent
from estimgui.text.messages import Notice
from estimgui.text.numbers import count

TOO_FEW_SAMPLES = Notice(
    "no_mc_error",
    "There are too few samples to estimate every simulation error (±). Draw more samples.",
)
TOO_FEW_RESAMPLES = Notice(
    "no_mc_error",
    "There are too few resamples to estimate every simulation error (±). Draw more resamples.",
)


def sample_size_setting(
    default: Dependent[int],
    scale: Dependent[Scale],
    label: Dependent[str] = "Sample size n",
    **options: Any,
) -> Integer:
    """`options` are those of any setting, such as `when` and `more`."""
    return Integer(default, label, "How many observations a sample has.", scale, **options)


def samples_setting(default: Dependent[int], scale: Scale, **options: Any) -> Integer:
    help_text = "How many samples to simulate. More samples make the simulation error smaller."
    return Integer(default, "Samples", help_text, scale, **options)


def level_setting(
    *,
    more: Dependent[bool],
    label: str = "Confidence level",
    limits: tuple[float, float] = (0.01, 0.9999),
) -> Number:
    help_text = "The probability with which an interval is meant to contain the true value."
    return Number(0.95, label, help_text, Scale((0.5, 0.99), limits), more=more)


def table_population_notice(rows: int, detail: str = "", id: str = "table_as_population") -> Notice:
    """`detail` is a further whole sentence, about what this means in one view."""
    text = (
        "This view needs a known truth, so this table "
        f"of {count(rows, 'row')} is treated as the population."
    )
    return Notice(id, f"{text} {detail}".rstrip())
