"""Likelihood fits and confidence intervals."""
