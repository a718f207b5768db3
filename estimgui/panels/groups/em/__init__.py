"""A normal mixture, fitted by the EM algorithm."""
