"""The permutation test: whether the samples differ, and where."""
