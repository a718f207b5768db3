"""The window and its parts. Knows no particular panel."""
