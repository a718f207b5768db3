"""Settings, state, undo, saved files, lessons and marking. No Qt."""
