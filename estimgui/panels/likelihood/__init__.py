"""Likelihood, maximum likelihood and Fisher information."""
