"""The host's side of federated training. `sync.py` ties it together."""
