"""The state, undo, saved files and their migrations. No Qt."""
