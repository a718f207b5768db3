"""The shared numeric layer: numpy and scipy only."""
