"""Settings that several panels share."""
