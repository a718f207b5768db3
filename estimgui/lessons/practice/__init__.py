"""Kinds of exercise, and when each comes back."""
