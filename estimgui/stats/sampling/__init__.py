"""Random samples from known populations, and estimators on them."""
