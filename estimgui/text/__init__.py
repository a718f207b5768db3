"""Number formats and messages. No Qt."""
