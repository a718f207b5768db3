"""Least squares: how it is worked out, what it costs, and what collinearity does to it."""
