"""Markov chain Monte Carlo: a posterior, its samplers and their diagnostics."""
