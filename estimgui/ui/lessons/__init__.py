"""Taking, writing, printing and marking lessons."""
