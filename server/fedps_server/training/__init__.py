"""What to train, when and with whom. No I/O, so that a simulation runs the same code."""
