"""The steps that the scripts of linear and generalised linear models share."""

import numpy as np

from estimgui.model.common.design import ModelDesign
from estimgui.model.sample import Sample
from estimgui.scripts.script import Script
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.terms import Part, Terms
from estimgui.text.messages import InputError

_WORST_CONDITION = 1e7


def require_well_conditioned(columns: Floats, worst: float = _WORST_CONDITION) -> None:
    """The app centres and rescales to keep digits that a textbook's steps would lose."""
    sizes = np.abs(columns).max(axis=0)
    if not sizes.all() or not np.linalg.cond(columns / sizes) < worst:
        raise InputError(
            "The predictors are so nearly collinear that a short script would lose digits; centre "
            "them, or use fewer terms."
        )


def write_design(
    script: Script, sample: Sample, design: ModelDesign, terms: Terms, point: Floats | None
) -> None:
    """Defines `y`, `X` and `n`; and `x_new`, the row of X at `point`."""
    variables = [f"x{place + 1}" for place in range(len(terms.predictors))]
    columns = {
        variable: np.array(each.levels, object)[values.astype(int)] if each.levels else values
        for variable, each, values in zip(variables, terms.predictors, design.values.T, strict=True)
    }
    script.data({**columns, "y": sample["y"]})
    script.settings("Their names.", x_names=sample.names("x"), y_name=sample.name("y"))

    def factor(part: Part) -> str:
        variable, levels = variables[part[0]], terms.predictors[part[0]].levels
        if levels:
            return f"({variable} == {script.literal(levels[part[1]])})"
        return variable + (f"{script.pick('**', '^')}{part[1]}" if part[1] > 1 else "")

    listed = ", ".join(variables)
    parts = [script.pick("np.ones(len(x1))", "1")] * terms.intercept
    parts += [" * ".join(map(factor, product)) for product in terms.products]
    body = ",\n        ".join(parts)
    script.step(
        "The design matrix has one column for each coefficient, in the order of the results."
        + " The column of ones is for the intercept." * terms.intercept,
        f"def design({listed}):\n    return 1.0 * np.column_stack([\n        {body}\n    ])",
        f"design <- function({listed}) {{\n    1 * cbind(\n        {body}\n    )\n}}",
    )
    script.assign("", X=f"design({listed})", n=script.pick("len(y)", "length(y)"))
    if point is not None:
        values = [
            script.literal([each.levels[int(value)] if each.levels else value])
            for each, value in zip(terms.predictors, point, strict=True)
        ]
        row = f"design({', '.join(values)}){script.pick('[0]', '[1, ]')}"
        script.assign("The row to predict at.", x_new=row)


def write_wald(script: Script, has_freedom: bool) -> None:
    """From `coefficients`, `covariance` and `level`; with `freedom`, by the t distribution."""
    family, rest = ("t", ", freedom") if has_freedom else ("norm", "")
    script.step(
        "Standard errors, confidence intervals, and tests that each coefficient is 0.",
        f"""
        standard_errors = np.sqrt(np.diag(covariance))
        critical = stats.{family}.ppf((1 + level) / 2{rest})
        sides = np.array([-critical, critical])
        intervals = coefficients[:, None] + np.outer(standard_errors, sides)
        p_values = 2 * stats.{family}.sf(np.abs(coefficients / standard_errors){rest})
        """,
        f"""
        standard_errors <- sqrt(diag(covariance))
        critical <- q{family}((1 + level) / 2{rest})
        sides <- c(-critical, critical)
        intervals <- coefficients + outer(standard_errors, sides)
        p_values <- 2 * p{family}(-abs(coefficients / standard_errors){rest})
        """,
    )


def plot_fit(script: Script, design: ModelDesign) -> None:
    """`y` and `fitted` against the one numeric predictor, or else against each other."""
    across, label = "fitted", '"Fitted value"'
    if len(design.numbers) == 1:
        place = design.numbers[0]
        across, label = f"x{place + 1}", f"x_names[{place + script.is_r}]"
    script.plot(
        f"""
        plt.scatter({across}, y, label="Data")
        plt.scatter({across}, fitted, marker="+", label="Fitted")
        plt.gca().set(xlabel={label}, ylabel=y_name)
        plt.legend()
        """,
        f"""
        plot({across}, y, xlab = {label}, ylab = y_name, ylim = range(y, fitted))
        points({across}, fitted, pch = 3, col = "red")
        """,
    )
