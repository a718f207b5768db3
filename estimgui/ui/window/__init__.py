"""The main window, its menus, its help and its preferences."""
