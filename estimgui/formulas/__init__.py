"""The typed formula language. `expression.py` is its interface; docs/formulas.md is its manual."""
