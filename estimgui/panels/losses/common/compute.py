"""The fits that several losses views need."""

from estimgui.model.common.rows import require_rows
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.stats.regression.design import require_workable
from estimgui.stats.regression.least_squares import Line
from estimgui.stats.regression.noise_models import NOISE_MODELS, NoiseFit


def require_usable_rows(sample: Sample) -> None:
    require_rows(sample)
    for key in ("x", "y"):
        require_workable(sample.name(key), float(abs(sample[key]).max()))


_fits: Memo[NoiseFit] = Memo(4)


def fitted(noise: str, sample: Sample) -> NoiseFit:
    names = (sample.name("x"), sample.name("y"))
    return _fits.get(
        (noise, sample), lambda: NOISE_MODELS[noise].fit(sample["x"], sample["y"], names)
    )


def coefficients(line: Line | None) -> list[float] | None:
    return None if line is None else [line.intercept, line.slope]
