"""Group means, each moved towards their common centre."""

import math
import string
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estimgui.model.common.rows import in_example
from estimgui.model.fields import AutoNumber, Choice, Integer, Number, Scale
from estimgui.model.sample import Sample, levels
from estimgui.model.sources import ORIGIN, ColumnChoice, DataSettings, is_simulated, typed_columns
from estimgui.model.view import Preset, Result, View
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.hierarchical import pooling
from estimgui.stats.sampling.draws import normal_samples, normals
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice

TRUE_CENTRE = 50
RISK_SAMPLES = 2000
UNSTEADY = Notice(
    "unsteady_simulation",
    "With fewer than 6 groups, rare samples give James–Stein huge errors. The simulated risk can "
    "then be far from the exact risk, and its Monte Carlo error is undefined.",
)
_SIZES = (2, 3, 4, 6, 9, 14, 20, 30)
_DATA = (*ORIGIN, "x", "group")


class PoolingSettings(DataSettings):
    typed = typed_columns(
        {
            "x": [78, 70, 52, 61, 58, 66, 72, 63, 69, 75, 55, 64, 60, 57, 68, 62],
            "group": list("AABBBCCCCCDDDDDD"),
        }
    )
    x = ColumnChoice(
        in_example("penguins", "bill_depth_mm"), "Values", "The column to average in each group."
    )
    group = ColumnChoice("", "Groups", "The column that names each row's group.", labels=True)
    chart = Choice(
        "estimates",
        "Show",
        "The estimates from this sample, or the errors to expect over many samples.",
        {"estimates": "Estimates", "risk": "James–Stein's risk"},
    )
    tau = AutoNumber(
        None,
        "SD between groups τ",
        "How much the model expects the true means to differ. At 0 it pools them completely.",
        Scale((0.1, 100), (0, 1e51), log=True),
        follows=_DATA,
        more=lambda s: s.chart == "risk",
    )
    sigma = AutoNumber(
        None,
        "SD within groups σ",
        "How much the model expects the values of one group to differ.",
        Scale((0.1, 100), (1e-50, 1e51), log=True),
        follows=_DATA,
        more=True,
    )
    groups = Integer(
        8, "Number of groups", "How many groups to draw.", Scale((2, 26)), when=is_simulated
    )
    sizes = Choice(
        "unequal",
        "Group sizes",
        "How many values each group has.",
        {"unequal": "From 2 to 30", "equal": "5 in each"},
        when=is_simulated,
    )
    true_tau = Number(
        4,
        "True τ",
        "The SD of the population that the true means are drawn from.",
        Scale((0, 20), (0, 1e6)),
        when=is_simulated,
    )
    unusual = Number(
        0,
        "Shift of group A",
        "This is added to the true mean of group A, to make it unlike the others.",
        Scale((0, 40), (-1e6, 1e6)),
        when=is_simulated,
        more=True,
    )
    noise_sd = Number(
        10,
        "True σ",
        "The SD of the values around their group's true mean.",
        Scale((1, 30), (1e-6, 1e6), log=True),
        when=is_simulated,
        more=True,
    )

    @property
    def truths(self) -> Floats:
        means = TRUE_CENTRE + self.true_tau * normals(self.seed, self.groups, "true means")
        means[0] += self.unusual
        return means

    def reseed_label(self) -> str | None:
        return super().reseed_label() or ("Simulate again" if self.chart == "risk" else None)

    def simulate(self) -> Table:
        sizes = np.resize(_SIZES if self.sizes == "unequal" else 5, self.groups)
        noise = normal_samples(self.seed, range(self.groups), max(_SIZES), "y")
        x = (self.truths[:, None] + self.noise_sd * noise)[np.arange(max(_SIZES)) < sizes[:, None]]
        names = np.repeat(list(string.ascii_uppercase[: self.groups]), sizes)
        return Table.from_columns({"x": x, "group": names.tolist()})


@dataclass(frozen=True)
class PoolingResult(Result):
    names: list[str]
    member: Ints
    """Each row's group."""
    sizes: Ints
    means: Floats
    sigma: float
    tau: float
    estimated_tau: float
    pooled: pooling.Pooled
    complete: float
    truths: Floats | None
    errors: dict[str, float]
    """The RMSE of each kind of pooling, where the truth is known."""
    risks: Floats | None
    simulated_risks: Floats | None
    risk_error: float
    """The Monte Carlo error of the simulated total."""


_noise = lru_cache(maxsize=1)(normal_samples)


def _groups(sample: Sample) -> tuple[list[str], Ints]:
    labels = sample.labels("group").tolist()
    present = set(labels)
    if len(present) < 2:
        raise InputError("Pooling needs at least two groups; choose a column that has more.")
    names = [name for name in levels(sample.table, sample.name("group")) if name in present]
    place = {name: index for index, name in enumerate(names)}
    return names, np.array([place[label] for label in labels])


def _sd_within(x: Floats, member: Ints, means: Floats) -> float:
    one_of_each = np.empty(len(means))
    one_of_each[member] = x
    sd = math.sqrt(((x - means[member]) ** 2).sum() / max(1, len(x) - len(means)))
    if (x == one_of_each[member]).all() or sd < 1e-50:
        raise InputError(
            "The values do not vary within any group, so σ cannot be estimated; "
            "add values, or set “SD within groups σ” (sigma)."
        )
    return sd


def compute(settings: PoolingSettings, sample: Sample) -> PoolingResult:
    x, (names, member) = sample["x"], _groups(sample)
    sizes = np.bincount(member)
    means = x[0] + np.bincount(member, x - x[0]) / sizes
    sigma = settings.sigma or _sd_within(x, member, means)
    variances = sigma**2 / sizes
    estimated_tau = pooling.estimate_tau(means, variances)
    tau = estimated_tau if settings.tau is None else settings.tau
    pooled, complete = pooling.pool(means, variances, tau), float(x.mean())
    truths = settings.truths if is_simulated(settings) else None
    rivals = {"none": means, "partial": pooled.estimates, "complete": np.array(complete)}
    errors = {
        f"rmse_{name}": math.sqrt(((estimates - truths) ** 2).mean())
        for name, estimates in rivals.items()
        if truths is not None
    }
    quantities: dict[str, object] = {
        "groups": names,
        "sizes": sizes,
        "means": means,
        "estimates": pooled.estimates,
        "kept": pooled.kept,
        "centre": pooled.centre,
        "complete": complete,
        "tau": tau,
        "sigma": sigma,
        **errors,
    }
    risks, simulated, risk_error, notices = None, None, math.nan, []
    if settings.chart == "risk":
        if len(names) < pooling.FEWEST_FOR_JAMES_STEIN:
            raise InputError(
                f"The James–Stein estimator needs at least 4 groups, and there are {len(names)}; "
                "add groups, or show the estimates."
            )
        if truths is None:
            world = means, variances
            text = "The truth is unknown, so the risks treat the plain means and σ as the truth."
            notices.append(Notice("means_as_truth", text))
        else:
            world = truths, settings.noise_sd**2 / sizes
        risks = pooling.james_stein_risks(*world)
        noise = _noise(settings.seed, range(RISK_SAMPLES), len(names), "risk")
        losses = pooling.james_stein_losses(*world, noise)
        simulated = losses.mean(axis=0)
        if len(names) < pooling.FEWEST_FOR_STEADY_LOSSES:
            notices.append(UNSTEADY)
        else:
            risk_error = float(losses.sum(axis=1).std(ddof=1)) / math.sqrt(RISK_SAMPLES)
        if not np.ptp(means):
            text = "All the plain means are equal, so the James–Stein estimates are undefined."
            notices.append(Notice("equal_means", text))
        quantities |= {
            "james_stein": pooling.james_stein(means, variances),
            "risks": risks,
            "total_risk": float(risks.sum()),
            "simulated_risks": simulated,
            "simulated_total_risk": float(simulated.sum()),
            "simulated_total_risk_mc_error": risk_error,
            "plain_risk": len(names),
            "losers": int((risks > 1).sum()),
        }
    return PoolingResult(
        names,
        member,
        sizes,
        means,
        sigma,
        tau,
        estimated_tau,
        pooled,
        complete,
        truths,
        errors,
        risks,
        simulated,
        risk_error,
        quantities=quantities,
        notices=notices,
    )


_RISK = {"chart": "risk", "sizes": "equal", "groups": 12}
PRESETS = [
    Preset("partial_pooling", "Partial pooling"),
    Preset("complete_pooling", "Complete pooling: τ = 0", {"tau": 0}),
    Preset("no_pooling", "Almost no pooling: τ = 100", {"tau": 100}),
    Preset("wrong_tau", "Too much pooling", {"true_tau": 15, "tau": 1}),
    Preset("classes", "Marks in four classes", {"source": "typed"}),
    Preset("james_stein", "James–Stein: a lower total risk", {**_RISK, "true_tau": 2}),
    Preset("unusual_group", "James–Stein: who loses?", {**_RISK, "true_tau": 1, "unusual": 18}),
]
VIEW = View(
    "pooling",
    "Partial pooling",
    "Can the other groups improve one group's estimate?",
    PoolingSettings,
    compute,
    PRESETS,
)
