"""A seeded random user of the real window."""
