"""The command line: one file for each command. Only the window, figures and selftest load Qt."""
