"""Bringing a table into the window, and looking at it there."""
