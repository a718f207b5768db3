"""Mixture distributions, and the EM algorithm."""
