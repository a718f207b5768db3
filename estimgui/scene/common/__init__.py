"""Marks and edits that several panels share."""
