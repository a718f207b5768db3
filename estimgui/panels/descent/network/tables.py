"""One step of backpropagation, for one row, in standardised units."""

import numpy as np

from estimgui.panels.descent.network.model import NetworkResult
from estimgui.scene.scene import Grid
from estimgui.text.numbers import show

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _indexed(letter: str, *indices: int) -> str:
    return letter + ",".join(map(str, indices)).translate(_SUBSCRIPTS)


def backpropagation(result: NetworkResult, row: int) -> tuple[Grid, Grid]:
    """Each unit's value and error signal, and from them each weight's gradient and step."""
    training, network = result.training, result.training.network
    inputs, y = training.fitted.inputs[:, row : row + 1], training.fitted.y[row : row + 1]
    first, last = network.layers(result.weights)
    units, output = network.forward(result.weights, inputs)
    error = network.link.slope(y, output)[0]
    values = units[: network.hidden, 0]
    slopes = network.activation.slope(values)
    errors = error * last[1 : 1 + network.hidden] * slopes
    hidden = zip((first @ inputs)[:, 0], values, slopes, errors, strict=True)
    unit_rows = [[str(unit + 1), *map(show, cells)] for unit, cells in enumerate(hidden)]
    unit_rows.append(
        ["Output", show(output[0]), show(network.prediction(output)[0]), "", show(error)]
    )

    names = []
    for unit in range(1, network.hidden + 1):
        indices = [(unit,)] if network.predictors == 1 else [(unit, 1), (unit, 2)]
        names += [_indexed("b", unit), *(_indexed("w", *each) for each in indices)]
    names += ["c", *(_indexed("v", each) for each in range(1, len(last)))]
    received = np.concatenate([np.tile(inputs[:, 0], network.hidden), [1], units[:, 0]])
    signals = np.append(errors.repeat(len(inputs)), np.full(len(last), error))
    columns = (
        result.weights,
        received,
        received * signals,
        training.path.gradients[result.now],
        training.path.steps[result.now],
    )
    weight_rows = [[name, *map(show, cells)] for name, *cells in zip(names, *columns, strict=True)]
    given = ", ".join(map(show, inputs[1:, 0]))
    return (
        Grid(
            "forward",
            f"This row, standardised: x = {given} and y = {show(y[0])}",
            ["Unit", "Sum z", "Value", "Slope g′", "Signal δ"],
            unit_rows,
            answers=(4,),
        ),
        Grid(
            "backward",
            "The gradient is the mean of input × δ over the rows",
            ["Weight", "Value", "Input", "Input × δ", "Gradient", "Step"],
            weight_rows,
            answers=(3, 4, 5),
        ),
    )
