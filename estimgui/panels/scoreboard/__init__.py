"""Errors: how predictions and forecasts are scored, and what each score rewards."""
