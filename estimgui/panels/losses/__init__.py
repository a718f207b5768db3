"""Losses as noise models: where each loss comes from, and three roads to one fit."""
