"""Where a study's work is done: on this machine's cores, or on a cluster."""
