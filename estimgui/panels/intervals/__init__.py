"""Confidence intervals and tests, and the central limit theorem that most of them rest on."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["clt", "formula", "coverage", "shuffle", "tests", "transform"],
    data_view="formula",
    advanced=["tests", "transform"],
)
