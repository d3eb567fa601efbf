"""A federation in one program: the server's schedules and the host's training, on a fast clock."""

from fedps_training.federated.options import Options, federated_options, read_options
from fedps_training.federated.run import Run, simulate_federation, train_federated

__all__ = [
    "Options",
    "Run",
    "federated_options",
    "read_options",
    "simulate_federation",
    "train_federated",
]
