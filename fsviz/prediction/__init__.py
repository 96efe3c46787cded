"""The final model, its checks on new samples, and its transfer."""
