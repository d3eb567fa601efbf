"""The accountant beside Google's dp-accounting, which runs in an environment of its own.

python -m venv /tmp/dp && /tmp/dp/bin/pip install dp-accounting==0.6.0
PYTHONPATH=protocol /tmp/dp/bin/python -m benchmarks.accountant
"""

import numpy as np
from dp_accounting import GaussianDpEvent
from dp_accounting.pld.privacy_loss_distribution import from_discrete_gaussian_mechanism
from dp_accounting.rdp import RdpAccountant

from fedps_protocol.accountant import DELTA, epsilon, upload_cost

CASES = [(1.196, 3), (1.196, 1), (0.7, 1), (2.5, 13), (5.0, 3), (0.452, 3)]

if __name__ == "__main__":
    print("multiplier  uploads    fedps    Rényi    exact")
    for multiplier, uploads in CASES:
        renyi = RdpAccountant(list(1 + np.geomspace(0.02, 500, 3000)))
        renyi.compose(GaussianDpEvent(multiplier), uploads)
        exact = from_discrete_gaussian_mechanism(64 * multiplier, sensitivity=64)
        found = (
            epsilon(uploads * upload_cost(multiplier)),
            renyi.get_epsilon(DELTA),
            exact.self_compose(uploads).get_epsilon_for_delta(DELTA),
        )
        print(f"{multiplier:10} {uploads:8}", *(f"{value:8.4f}" for value in found))
