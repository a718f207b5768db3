"""How least-squares and ridge slopes vary when the predictors stay and the noise is drawn afresh.

Both are linear in y, so their bias and variance are exact. A sample's noise reaches the slopes only
through its component along each principal direction of the predictors, and those components are
independent normals. Drawing them gives exactly the distribution of a refit, whatever n is.
"""

from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats


@dataclass(frozen=True, eq=False)
class SlopeSampling:
    truth: Floats
    noise_sd: float
    singular: Floats  # of the centred predictors, without the empty directions
    directions: Floats  # one row for each singular value
    mixing: Floats  # from noise along the orthogonalised predictors to noise along those rows

    @classmethod
    def of(cls, root: Floats, rank: int, truth: Floats, noise_sd: float) -> "SlopeSampling":
        """`root` is the triangle R of a QR of the centred predictors."""
        # A positive diagonal makes R unique, so the same normals always mean the same noise.
        left, singular, directions = np.linalg.svd(np.copysign(1, root.diagonal())[:, None] * root)
        return cls(truth, noise_sd, singular[:rank], directions[:rank], left[:, :rank])

    def mean(self, penalties: Floats) -> Floats:
        """One row of expected slopes for each λ on ‖β‖²."""
        kept = self.singular * self._gains(penalties)
        return np.asarray(kept * (self.directions @ self.truth) @ self.directions)

    def bias_squared(self, penalties: Floats) -> Floats:
        """Summed over the slopes, as is `variance`."""
        along = self.directions @ self.truth
        lost = penalties[:, None] / (self.singular**2 + penalties[:, None]) * along
        unseen = self.truth - along @ self.directions
        dependent = len(self.singular) < len(self.truth)
        return np.asarray(np.sum(lost**2, axis=1) + dependent * (unseen @ unseen))

    def variance(self, penalties: Floats) -> Floats:
        return np.asarray(np.sum((self.noise_sd * self._gains(penalties)) ** 2, axis=1))

    def estimates(self, penalty: float, normals: Floats) -> Floats:
        """One row of slopes for each row of standard normals."""
        penalties = np.array([penalty])
        moves = self.noise_sd * (normals @ self.mixing) * self._gains(penalties)
        return np.asarray(self.mean(penalties) + moves @ self.directions)

    def best_penalty(self) -> float | None:
        """The λ with the least mean squared error; None if shrinking ever more is best."""
        if not len(self.singular):
            return None
        low, high = 1e-30 * self.singular[-1] ** 2, 1e12 * self.singular[0] ** 2
        ceiling = high
        # The error can have two minima, so search a grid, then finer ones around its best point.
        for _ in range(3):
            grid = np.exp(np.linspace(np.log(low), np.log(high), 301))
            errors = self.bias_squared(grid) + self.variance(grid)
            best = int(np.argmin(errors))
            low, high = grid[max(best - 1, 0)], grid[min(best + 1, 300)]
        return float(grid[best]) if grid[best] < ceiling / 10 else None

    def _gains(self, penalties: Floats) -> Floats:
        return self.singular / (self.singular**2 + penalties[:, None])


def confidence_ellipse(
    centre: Floats, root: Floats, degrees_of_freedom: int, level: float
) -> Floats:
    """The outline of the joint F region of two coefficients with estimated covariance LLᵀ."""
    # Twice the F quantile with 2 numerator degrees of freedom, which has a closed form.
    radius = np.sqrt(degrees_of_freedom * np.expm1(-2 * np.log1p(-level) / degrees_of_freedom))
    axes, lengths, _ = np.linalg.svd(root, full_matrices=False)
    angles = np.linspace(0, 2 * np.pi, 97)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(centre + radius * (circle * lengths) @ axes.T)
