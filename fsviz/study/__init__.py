"""A whole study: its stages, its results and its verdict."""
