"""PEPS in torch, and its export. This is the only place where the model is written down."""
