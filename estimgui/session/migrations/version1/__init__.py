"""What release 1.0 left implicit in its files. Frozen: it must not follow later changes."""
