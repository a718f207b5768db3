"""Lesson rules, attempts and marking. No Qt."""
