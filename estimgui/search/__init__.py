"""Finding a view, preset, lesson or term from a few typed words. No Qt."""
