"""The lesson editor and its forms."""
