"""Gradient descent as a script."""

from itertools import islice

import numpy as np

from estimgui.formulas.expression import Expression, parse
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.sample import Sample
from estimgui.panels.descent.steps.model import DescentResult, DescentSettings
from estimgui.scripts.regression import require_well_conditioned
from estimgui.scripts.script import Script
from estimgui.stats.optimization.optimizers import descend, shuffled_batches
from estimgui.stats.optimization.surfaces import Valleys
from estimgui.text.messages import InputError

_PLAIN = ("move = -rate * slope", "move <- -rate * slope")
_UPDATES = {
    "plain": ("Each step goes against the gradient.", *_PLAIN),
    "minibatch": ("Each step goes against the gradient of one batch of rows.", *_PLAIN),
    "momentum": (
        "Each step goes against the gradient, and keeps a share of the last step.",
        "move = momentum * move - rate * slope",
        "move <- momentum * move - rate * slope",
    ),
    "adam": (
        "Adam divides a running mean of the gradient by its running root mean square.",
        """average = 0.9 * average + 0.1 * slope
            square = 0.999 * square + 0.001 * slope**2
            size = np.sqrt(square / (1 - 0.999**step)) + 1e-8
            move = -rate * average / (1 - 0.9**step) / size""",
        """average <- 0.9 * average + 0.1 * slope
            square <- 0.999 * square + 0.001 * slope^2
            size <- sqrt(square / (1 - 0.999^step)) + 1e-8
            move <- -rate * average / (1 - 0.9^step) / size""",
    ),
    "newton": (
        "Newton's method goes to the level point of the local parabola.",
        "move = -np.linalg.solve(hessian(position), slope)",
        "move <- -solve(hessian(position), slope, tol = 0)",
    ),
}
_MEMORIES = {"momentum": ["move"], "adam": ["average", "square"]}


def _require_repeatable(settings: DescentSettings, result: DescentResult) -> None:
    """A chaotic path magnifies the last digit, in which two programs always differ."""
    run = result.run
    surface, start = run.problem.surface, run.path.positions[0]
    if run.optimizer.uses_hessian and run.now:
        for point in run.path.positions[: min(run.now, 50)]:
            hessian = surface.hessian(point)
            sizes = np.sqrt(np.abs(hessian.diagonal())) + 1e-150
            if not np.linalg.cond(hessian / sizes / sizes[:, None]) < 1e8:
                raise InputError(
                    "Newton's method meets a loss with almost no curvature here, so there is no "
                    "script; choose another optimizer."
                )
    nudge = 1e-13 * (np.abs(start) + 1e-3)
    other = descend(surface, run.optimizer, run.tuning, start + nudge, run.now)
    end = run.path.positions[run.now]
    if not np.allclose(other.positions[-1], end, rtol=1e-7, atol=1e-7 * np.abs(end).max() + 1e-10):
        raise InputError(
            "This path depends on rounding errors, so a script would give other numbers; take "
            "fewer steps or lower the learning rate."
        )


def _formula(settings: DescentSettings, result: DescentResult) -> Expression:
    if isinstance(settings.kind.source, Expression):
        return settings.kind.source
    surface = result.run.problem.surface
    if not isinstance(surface, Valleys):
        return parse("(x - 3)^2", Vocabulary(("x",)))
    gaussians = "".join(
        f" - {depth} * exp(-((a {-a:+})^2 + (b {-b:+})^2) / {2 * surface.width**2})"
        for (a, b), depth in zip(surface.centres, surface.depths, strict=True)
    )
    return parse(
        f"{surface.height} + {surface.bend} * (a^2 + b^2){gaussians}", Vocabulary(("a", "b"))
    )


def _write_formula(script: Script, formula: Expression, has_hessian: bool) -> None:
    names = formula.names
    slopes = [formula.derivative(name) for name in names]
    script.function("The loss.", "f", names, formula.tree)
    script.function("Its first derivatives.", "first", names, [each.tree for each in slopes])
    listed = ", ".join(f"w[{place + 1}]" for place in range(len(names)))
    python = "def loss_at(w):\n    return f(*w)\n\ndef gradient(w):\n    return 1.0 * first(*w)"
    r = f"loss_at <- function(w) f({listed})\ngradient <- function(w) first({listed})"
    if has_hessian:
        bends = [each.derivative(name).tree for each in slopes for name in names]
        script.function("Its second derivatives.", "second", names, bends)
        python += "\n\ndef hessian(w):\n    return second(*w).reshape(len(w), -1)"
        r += f"\nhessian <- function(w) matrix(second({listed}), length(w))"
    script.step("The same functions, of the position w.", python, r)


def _write_model(script: Script, settings: DescentSettings, sample: Sample) -> None:
    data = settings.kind.data
    assert data
    columns = {key: sample[key] for key in data.predictors}
    if not all(np.ptp(each) for each in columns.values()):
        raise InputError("A predictor is constant, so there is no script; choose another column.")
    for each in columns.values():
        require_well_conditioned(np.column_stack([np.ones(len(each)), each]), 1e5)
    script.data({**columns, "y": sample["y"]})
    listed = ", ".join(columns)
    python, r = f"X = np.column_stack([{listed}])", f"X <- cbind({listed})"
    comment = "The predictors."
    if settings.standardize:
        comment = "Standardise the predictors: mean 0 and SD 1."
        python += "\ncentre, spread = np.mean(X, axis=0), np.std(X, axis=0)"
        python += "\nX = (X - centre) / spread"
        r += "\ncentre <- colMeans(X)\nspread <- sqrt(colMeans(scale(X, scale = FALSE)^2))"
        r += "\nX <- scale(X, centre, spread)"
    script.step(comment, python, r)
    if len(settings.start) > len(columns):
        script.step(
            "A column of ones gives the intercept.",
            "X = np.column_stack([np.ones(len(y)), X])",
            "X <- cbind(1, X)",
        )
    else:
        script.step(
            "Centring keeps the intercept at its best value.",
            "X, y = X - np.mean(X, axis=0), y - np.mean(y)",
            "X <- scale(X, scale = FALSE)\ny <- y - mean(y)",
        )
    if data.has_classes:
        comment = "The loss is the mean cross-entropy."
        losses = (
            "np.logaddexp(0, (1 - 2 * y) * (X @ w))",
            "-plogis((2 * y - 1) * X %*% w, log.p = TRUE)",
        )
        errors = "special.expit(X[rows] @ w) - y[rows]", "plogis(X %*% w)[rows] - y[rows]"
        bends = "special.expit(X @ w) * special.expit(-X @ w)", "drop(dlogis(X %*% w))"
    else:
        comment = "The loss is the mean squared error."
        losses = "(y - X @ w)**2", "(y - X %*% w)^2"
        errors = "2 * (X[rows] @ w - y[rows])", "2 * (X %*% w - y)[rows]"
        bends = "2", "2"
    script.step(
        f"{comment} Its gradient can use all rows or some.",
        f"""
        def loss_at(w):
            return np.mean({losses[0]})

        def gradient(w, rows=slice(None)):
            errors = {errors[0]}
            return errors @ X[rows] / len(errors)
        """,
        f"""
        loss_at <- function(w) mean({losses[1]})
        gradient <- function(w, rows = seq_along(y)) {{
            errors <- {errors[1]}
            colMeans(errors * X[rows, , drop = FALSE])
        }}
        """,
    )
    if settings.optimizer == "newton":
        script.step(
            "Its second derivatives.",
            f"def hessian(w):\n    return (X.T * {bends[0]}) @ X / len(y)",
            f"hessian <- function(w) crossprod(X * {bends[1]}, X) / length(y)",
        )


def _write_units(script: Script, settings: DescentSettings, is_back: bool) -> None:
    if not (settings.kind.data and settings.standardize):
        return
    comment = "Return to the data's own units." if is_back else "The start in standardised units."
    if len(settings.start) == len(settings.kind.data.predictors):
        script.step(comment, f"position = position {'/' if is_back else '*'} spread")
        return
    shift = "-" if is_back else "+"
    lines = [
        script.pick(
            f"position[0] {shift}= position[1:] @ centre",
            f"position[1] <- position[1] {shift} sum(position[-1] * centre)",
        ),
        script.pick(
            f"position[1:] {'/' if is_back else '*'}= spread",
            f"position[-1] <- position[-1] {'/' if is_back else '*'} spread",
        ),
    ]
    script.step(comment, "\n".join(lines[::-1] if is_back else lines))


def write(script: Script, settings: DescentSettings, sample: Sample, result: DescentResult) -> None:
    script.require("position")
    _require_repeatable(settings, result)
    run, rows = result.run, ""
    if settings.kind.data:
        _write_model(script, settings, sample)
    else:
        _write_formula(script, _formula(settings, result), run.optimizer.uses_hessian)
    used = {key: settings.values()[key] for key in ("rate", "momentum") if key in settings.applying}
    script.settings(position=settings.start, steps=settings.steps, **used)
    if run.optimizer.uses_batches and settings.steps:
        batches = np.array(list(islice(shuffled_batches(len(sample), run.tuning), settings.steps)))
        comment = "The rows of each batch in turn, as estimgui drew them at random."
        script.data({"drawn": batches.ravel() + script.is_r}, comment, "batches")
        script.step(
            "",
            "batches = drawn.astype(int).reshape(steps, -1)",
            "batches <- matrix(drawn, steps, byrow = TRUE)",
        )
        rows = script.pick(", batches[step - 1]", ", batches[step, ]")
    _write_units(script, settings, is_back=False)
    if memories := _MEMORIES.get(settings.optimizer):
        script.settings("What is kept between steps starts at 0.", **dict.fromkeys(memories, 0))
    comment, python, r = _UPDATES[settings.optimizer]
    script.step(
        comment,
        f"""
        losses = [loss_at(position)]
        for step in range(1, steps + 1):
            slope = gradient(position{rows})
            {python}
            position = position + move
            losses.append(loss_at(position))
        loss = losses[-1]
        """,
        f"""
        losses <- loss_at(position)
        for (step in seq_len(steps)) {{
            slope <- gradient(position{rows})
            {r}
            position <- position + move
            losses[step + 1] <- loss_at(position)
        }}
        loss <- losses[steps + 1]
        """,
    )
    _write_units(script, settings, is_back=True)
    script.report("position loss")
    script.plot(
        'plt.plot(losses, marker="o")\nplt.gca().set(xlabel="Step", ylabel="Loss")',
        'plot(0:steps, losses, type = "o", xlab = "Step", ylab = "Loss")',
    )
