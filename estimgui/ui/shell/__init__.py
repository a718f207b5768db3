"""What surrounds the tabs: menus, files, preferences, export and help."""
