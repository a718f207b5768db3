"""A view's method as a script in Python or R, which runs without estimgui. No Qt."""
