"""Bias and variance: how flexible a fitted curve should be, and how to tell."""
