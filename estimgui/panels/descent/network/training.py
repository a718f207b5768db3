"""The rows split and standardised, and the network's path through them."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.panels.descent.network.settings import NetworkSettings
from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.optimization.network import ACTIVATIONS, Network, NetworkLoss, with_ones
from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions, Trajectory, descend
from estimgui.text.messages import InputError

MOST_UNIT_VISITS = 2 * 10**9
_LONGER = (300, 1000, 3000, 10_000)
"""Steps beyond the run lengthen it to one of these, so that the next step is already known."""
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True, eq=False)
class Training:
    network: Network
    predictors: Floats
    """Rows by predictors, in the data's units."""
    is_held: Bools
    centres: Floats
    scales: Floats
    """These two standardise the predictors, and last the outcome."""
    fitted: NetworkLoss
    held: NetworkLoss
    path: Trajectory
    checked: Ints
    """The steps at which `held_losses` were found."""
    held_losses: Floats
    horizon: int

    def inputs(self, predictors: Floats) -> Floats:
        return with_ones((predictors - self.centres[:-1]) / self.scales[:-1])

    def output(self, step: int, predictors: Floats) -> Floats:
        """In the outcome's units, or as log-odds."""
        output = self.network.forward(self.path.positions[step], self.inputs(predictors))[1]
        return np.asarray(self.centres[-1] + self.scales[-1] * output)

    @property
    def loss_unit(self) -> float:
        return float(self.scales[-1] ** 2)


_trainings: Memo[Training] = Memo(4)


def train(settings: NetworkSettings, sample: Sample) -> Training:
    horizon = min(
        each
        for each in (settings.horizon, *_LONGER)
        if each >= max(settings.steps, settings.horizon)
    )
    if len(sample) * (settings.hidden + 2) * horizon > MOST_UNIT_VISITS:
        raise InputError(
            f"Training on {len(sample):,} rows would take minutes; "
            "use fewer steps, hidden units or rows."
        )
    network = Network(
        1 + settings.classifies,
        settings.hidden,
        ACTIVATIONS[settings.activation],
        settings.classifies,
    )
    tuning = OptimizerOptions(settings.rate, momentum=0.9, batch_size=8, seed=settings.seed)
    key = sample, network, settings.optimizer, tuning, settings.held_out, horizon
    return _trainings.get(key, lambda: _train(settings, sample, network, tuning, horizon))


def _train(
    settings: NetworkSettings,
    sample: Sample,
    network: Network,
    tuning: OptimizerOptions,
    horizon: int,
) -> Training:
    if len(sample) < 2:
        raise InputError("A network needs at least two rows to learn from; add rows.")
    if network.classifies and not np.isin(sample["y"], (0, 1)).all():
        raise InputError(
            f"Column {sample.name('y')!r} does not hold two classes; "
            "choose a column of 0 and 1 or of two words, or fit a curve."
        )
    keys = ["x", "x2", "y"] if network.classifies else ["x", "y"]
    columns = np.column_stack([sample[key] for key in keys])
    # Multiples of the golden ratio spread the held-out rows evenly, even through a sorted file.
    is_held = np.arange(1, len(sample) + 1) * _GOLDEN % 1 < settings.held_out
    seen = columns[~is_held]
    centres, scales = seen.mean(axis=0), seen.std(axis=0)
    is_constant = (np.ptp(seen, axis=0) == 0) | (scales == 0)
    centres[is_constant] = seen[0, is_constant]
    scales[is_constant] = np.where(np.ptp(columns, axis=0) > 0, np.ptp(columns, axis=0), 1)[
        is_constant
    ]
    if network.classifies:
        centres[-1], scales[-1] = 0, 1
    standard = (columns - centres) / scales
    fitted, held = (
        NetworkLoss(network, with_ones(standard[rows, :-1]), standard[rows, -1])
        for rows in (~is_held, is_held)
    )
    start = network.start(settings.seed)
    path = descend(fitted, OPTIMIZERS[settings.optimizer], tuning, start, horizon)
    checked = np.unique(np.linspace(0, path.length, 101).round().astype(np.intp))
    with np.errstate(over="ignore", invalid="ignore"):
        losses = held.loss(path.positions[checked]) if held.rows else np.empty(0)
    return Training(
        network,
        columns[:, :-1],
        is_held,
        centres,
        scales,
        fitted,
        held,
        path,
        checked,
        losses,
        horizon,
    )
