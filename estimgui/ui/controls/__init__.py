"""Controls, generated from declared settings."""
