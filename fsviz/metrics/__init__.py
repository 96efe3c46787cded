"""Truth and predictions → figures of merit."""
