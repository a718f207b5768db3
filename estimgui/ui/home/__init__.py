"""The first screen: what estimation is, where to go on, and a map of every view."""
