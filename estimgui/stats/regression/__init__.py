"""Linear and generalised linear models, and their scores."""
