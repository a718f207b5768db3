"""A family whose density is typed as a formula. `family.py` has its interface."""
