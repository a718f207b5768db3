"""estimgui: learn parameter estimation by dragging sliders and points."""

__version__ = "1.0.0"
