"""Gradient descent: one update at a time, optimizers racing, and the hunt for a learning rate."""
