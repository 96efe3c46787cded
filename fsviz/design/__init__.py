"""Which samples belong together, and every split and shuffle that follows from that."""
