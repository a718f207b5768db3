"""Markdown text with typeset formulas."""
