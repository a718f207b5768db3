"""Whether a challenge's goal is met, and if not, how far off it is, in the step's words."""

import math
import re
from contextlib import suppress

from estimgui.lessons.scope import Names, Scope, look_up
from estimgui.lessons.slots import fill, filled_value
from estimgui.model.evaluate import quantity_named
from estimgui.scene.output import Request, compute_output
from estimgui.session import schema as s
from estimgui.session.state import Session
from estimgui.text.messages import InputError
from estimgui.text.numbers import show
from estimgui.text.sentences import capitalized

_NAME = re.compile(r"\w+(\[\d+\])?")
_SHORTFALLS = {
    "<=": "{label} is now {found}, and the goal is at most {wanted}.",
    ">=": "{label} is now {found}, and the goal is at least {wanted}.",
    "=": "{label} is now {found}, and the goal is {wanted}.",
}
_NOT_YET = "The goal is not reached yet. Read the question again, and keep trying."


def _measured(condition: s.Condition, quantities: Names, now: Scope) -> float | str | None:
    with suppress(InputError):
        return look_up(quantities, condition.quantity)
    try:
        value = now.value(condition.quantity)
    except InputError:
        if _NAME.fullmatch(condition.quantity):
            quantity_named(quantities, condition.quantity)
        raise
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str) else None


def _is_met(test: str, found: float | str | None, wanted: float | str) -> bool:
    if found is None or isinstance(found, str) or isinstance(wanted, str):
        return test == "=" and found == wanted
    if math.isclose(found, wanted, rel_tol=1e-9):
        return True
    return {"<=": found < wanted, ">=": found > wanted, "=": False}[test]


def _label_on_screen(quantity: str, session: Session) -> str:
    scene = compute_output(Request(session.view, session.settings, session.table)).scene
    headlines = scene.headlines if scene else ()
    return next((each.label for each in headlines if quantity == (each.formula or each.id)), "")


def target(condition: s.Condition, start: Scope) -> float | str:
    if isinstance(wanted := filled_value(condition.value, start), list):
        raise InputError(f"The goal “{condition.value}” must be one number or one word.")
    return wanted if isinstance(wanted, str) else float(wanted)


def shortfall(
    condition: s.Condition,
    quantities: Names,
    start: Scope,
    now: Scope,
    reached: Session,
    is_only: bool,
) -> str:
    """Empty if the goal is met. The target comes from the opening scene, so it cannot be moved.

    `is_only` says that the challenge has no goal for another quantity.
    """
    found, wanted = _measured(condition, quantities, now), target(condition, start)
    if _is_met(condition.test, found, wanted):
        return ""
    if condition.feedback:
        problems: list[str] = []
        text = fill(condition.feedback, now, problems)
        return _NOT_YET if problems else text
    if found is None or isinstance(found, str) or isinstance(wanted, str):
        return _NOT_YET
    if not (label := capitalized(fill(condition.label, start)) if condition.label else ""):
        on_screen = _label_on_screen(condition.quantity, reached)
        if not (on_screen or is_only):
            return _NOT_YET
        label = f"“{on_screen}”" if on_screen else "The number that the question asks about"
    digits = next((d for d in range(4, 12) if show(found, d) != show(wanted, d)), 12)
    return _SHORTFALLS[condition.test].format(
        label=label,
        found=show(found, digits),
        wanted=show(wanted, digits),
    )
