"""The data, the model and the sampler, which both views share."""

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.common.families import family_choice, parameter_choice
from estimgui.model.common.population import FittedFamilySettings, observations_column
from estimgui.model.fields import AutoVector, Choice, Integer, Number, Scale
from estimgui.model.formula import Formula
from estimgui.model.sources import ORIGIN, example_choice, source_choice, typed_columns
from estimgui.stats.families import Parameter
from estimgui.stats.mcmc.samplers import SAMPLERS, Sampler, Tuning

_MODEL = ("family", "parameters")


def _usual_prior(settings: "ChainSettings") -> str:
    """With two parameters, a flat prior on a scale may give no posterior, as for the Weibull."""
    parameters = settings.model.parameters
    scales = [each.key for each in parameters if each.is_scale]
    if len(parameters) == 1 or not scales:
        return "1"
    return f"1 / {scales[0]}" if len(scales) == 1 else f"1 / ({' * '.join(scales)})"


def _example_prior(parameter: Parameter) -> tuple[str, str]:
    if parameter.is_scale:
        return f"Exponential for {parameter.symbol}", f"exp(-{parameter.key})"
    if parameter.limits == (0, 1):
        return f"Beta(2, 2) for {parameter.symbol}", f"{parameter.key} * (1 - {parameter.key})"
    return f"Normal(0, 100²) for {parameter.symbol}", f"exp(-({parameter.key} / 100)^2 / 2)"


def _example_priors(settings: "ChainSettings") -> dict[str, str]:
    parameters = settings.model.parameters
    on_logs = {f"Flat for log {p.symbol}": f"1 / {p.key}" for p in parameters if p.is_scale}
    return {"Flat": "1", **on_logs, **dict(map(_example_prior, parameters))}


def start_setting(label: str) -> AutoVector:
    return AutoVector(
        None,
        label,
        "Where the chain begins. Drag it on the chart.",
        lambda s: [
            Scale(p.usual, (max(p.limits[0], -1e60), min(p.limits[1], 1e60)), label=p.symbol)
            for p in s.model.parameters
        ],
        control=False,
        follows=(*_MODEL, "density", "x", *ORIGIN),
    )


class ChainSettings(FittedFamilySettings):
    source = source_choice("example", simulated=None)
    example = example_choice("law_schools")
    typed = typed_columns({"x": [2.1, 3.4, 4.0, 4.6, 5.0, 5.3, 6.1, 6.6, 8.9]})
    x = observations_column(more=lambda s: s.source != "table")
    family = family_choice("normal")
    prior = Formula(
        _usual_prior,
        "Prior density",
        "A formula in the parameters, up to a constant factor. Its examples show their names.",
        lambda s: Vocabulary(tuple(each.key for each in s.model.parameters)),
        _example_priors,
        follows=_MODEL,
    )
    sampler = Choice(
        "metropolis",
        "Sampler",
        "The rule by which the chain moves.",
        {key: each.label for key, each in SAMPLERS.items()},
    )
    step_size = Number(
        lambda s: s.method.step_size or 1.0,
        "Step size",
        "The typical length of a move. At 1 it equals the SD of the posterior's peak.",
        Scale((0.02, 30), (0.001, 1000), log=True),
        when=lambda s: s.method.step_size is not None,
        follows=("sampler",),
    )
    leapfrog_steps = Integer(
        5,
        "Leapfrog steps",
        "How many small moves make one Hamiltonian proposal.",
        Scale((1, 30), (1, 200)),
        when=lambda s: s.method.uses_gradient,
        more=True,
    )
    parameter = parameter_choice()
    parameter.more = True

    @property
    def method(self) -> Sampler:
        return SAMPLERS[self.sampler]

    @property
    def tuning(self) -> Tuning:
        return Tuning(self.step_size, self.leapfrog_steps)

    def reseed_label(self) -> str:
        return "Run again"
