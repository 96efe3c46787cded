"""Data and settings → a plan that has been checked and is ready to run."""
