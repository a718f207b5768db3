"""The window of marks."""
