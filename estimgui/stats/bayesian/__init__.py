"""Priors, posteriors and predictive distributions."""
