"""Warnings about a lesson that can be taken, but would teach or mark badly."""
