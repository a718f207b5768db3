"""Estimating many related means together."""
