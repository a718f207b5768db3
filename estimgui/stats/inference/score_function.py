"""One sample's score in one parameter, with the others held at their MLEs."""

import math
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.families.typed.climbing import logliks, slopes
from estimgui.stats.families.typed.family import TypedFamily, typed_family
from estimgui.stats.families.typed.library import BUILT_IN
from estimgui.stats.inference.likelihood import LikelihoodFit


class ScoreFunction:
    """It differentiates the density's formula, for a built-in family too."""

    def __init__(self, fit: LikelihoodFit, index: int) -> None:
        family = fit.family
        typed = family if isinstance(family, TypedFamily) else typed_family(*BUILT_IN[family.key])
        self.fit, self.index, self.density, self.mle = fit, index, typed.density, fit.mle[index]

    def __call__(self, values: Floats) -> tuple[Floats, Floats]:
        """The score and minus its slope; NaN where the likelihood is 0."""
        fit, index, (low, high) = self.fit, self.index, self.density.limits[self.index]
        theta = np.tile(fit.mle, (len(values), 1))
        theta[:, index] = values
        gradient, information, _ = slopes(self.density, fit.x[None], theta)
        is_possible = (values >= low) & (values <= high) & np.isfinite(gradient[:, index])
        is_possible &= np.isfinite(logliks(self.density, fit.x[None], theta[:, None])[:, 0])
        copies = np.where(is_possible, fit.copies, np.nan)
        return copies * gradient[:, index], copies * information[:, index, index]

    @cached_property
    def information(self) -> float | None:
        """At the MLE; None unless that is a smooth peak inside the parameter's range."""
        (score,), (information,) = self(np.array([self.mle]))
        is_inside = self.mle not in self.density.limits[self.index]
        return (
            float(information)
            if is_inside and abs(score) < 0.01 * math.sqrt(max(information, 0))
            else None
        )

    def newton(self, start: float, steps: int) -> tuple[Floats, Floats]:
        """The values visited and their scores. It ends early where no step can be taken."""
        path, scores = [start], []
        while True:
            score, information = (float(each[0]) for each in self(np.array(path[-1:])))
            scores.append(score)
            step = score / information if information else math.nan
            if len(path) > steps or not abs(step) < 1e100:
                return np.array(path), np.array(scores)
            path.append(path[-1] + step)

    @cached_property
    def solution(self) -> str | None:
        """The MLE in LaTeX, if a simple formula is found and really gives it."""
        from estimgui.formulas.solving import solve_score

        density, x = self.density, self.fit.x
        ends = (r"\min_i x_i", x.min()), (r"\max_i x_i", x.max())
        for parameter, (formula, value) in zip(density.end_parameters, ends, strict=True):
            if parameter == self.index and self.mle == value:
                return formula
        if not (found := solve_score(density.scores[self.index], density.names[self.index])):
            return None
        gap = abs(found.value(density.values(x, self.fit.mle)) - self.mle)
        return found.latex if gap <= 1e-4 * np.ptp(self.fit.reach(self.index, 2)) else None
