"""Presenting a lesson to a class."""
