"""Curve fits of many complexities, and their errors."""
