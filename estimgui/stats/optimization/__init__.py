"""Optimizers, loss surfaces and root finding."""
