"""Markov chain Monte Carlo: how a chain moves, and whether its draws can be trusted."""

from estimgui.model.common.families import TYPED_KEYS
from estimgui.model.panel import Panel

_DATA = ("source", "example", "typed", "x", "filter_by", "filter_value")
PANEL = Panel(
    __name__,
    ["walk", "diagnose"],
    data_view="diagnose",
    advanced=["diagnose"],
    shared=("family", *TYPED_KEYS, "prior", *_DATA),
)
