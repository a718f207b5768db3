"""Figures, numbers and commands that leave the window."""
