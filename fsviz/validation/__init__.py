"""Runs, their held-out predictions, and the choice of model."""
