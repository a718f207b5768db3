"""One tab: its headline numbers, charts, tables and buttons."""
