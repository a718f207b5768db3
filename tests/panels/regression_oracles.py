"""A view's regression, written as a formula for statsmodels, which codes factors as R does."""

import warnings

import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

from estimgui.scene.common.regression import OthersHeldFixed
from tests.panels.claims import claim

claim(OthersHeldFixed)(lambda f, s: len(s.sample.names("x")) > 1)


def is_factor(shown, name):
    return not shown.sample.table.column(name).is_numeric or name in dict(shown.settings.reference)


def frame(shown):
    sample, columns = shown.sample, {}
    for name in sample.names("x"):
        column = sample.table.column(name)
        columns[name] = (column.labels if is_factor(shown, name) else column.values)[sample.rows]
    return pd.DataFrame({**columns, "response": sample["y"]})


def model(shown):
    given = shown.settings.values()

    def term(name):
        if is_factor(shown, name):
            return f"C(Q({name!r}))"
        return (
            "(" + "+".join(f"I(Q({name!r})**{p + 1})" for p in range(given.get("degree", 1))) + ")"
        )

    parts = [*map(term, given["x"]), *(f"{term(a)}:{term(b)}" for a, b in given["interactions"])]
    data = frame(shown)
    if not given.get("intercept", True):
        for name in given["x"] if given["two_words_as_number"] else ():
            if len(levels := shown.sample.table.column(name).levels) == 2 and is_factor(
                shown, name
            ):
                one = levels[dict(given["reference"]).get(name) != levels[1]]
                parts = [p.replace(term(name), f"I(1.0*(Q({name!r})=={one!r}))") for p in parts]
        parts.append("0")
    formula = "response ~ " + " + ".join(parts)
    if "noise" not in given:
        return smf.ols(formula, data)
    family = sm.families.Binomial() if given["noise"] == "bernoulli" else sm.families.Poisson()
    return smf.glm(formula, data, family=family)


def fitted(shown):
    found = model(shown)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of fits that leave no degrees of freedom.
        return (
            found.fit(tol=1e-12) if "noise" in shown.settings.values() else found.fit(method="qr")
        )


def predicted(shown, fit, *changes):
    """At the chosen values, with each of `changes` in turn."""
    data, reference = frame(shown), dict(shown.settings.reference)
    typical = {}
    for name in shown.sample.names("x"):
        used = (v for v in shown.sample.table.column(name).levels if v in set(data[name]))
        typical[name] = (
            reference.get(name, next(used)) if is_factor(shown, name) else data[name].mean()
        )
    rows = [{**typical, **dict(shown.settings.at), **change} for change in changes or [{}]]
    return fit.predict(pd.DataFrame(rows)).to_numpy()
