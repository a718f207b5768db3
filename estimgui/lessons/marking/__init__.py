"""Marking hand-ins, and returning the marks."""
