"""What a view is made of: settings, data sources, presets and evaluation. No Qt."""
