"""The aggregation server."""

import os

# Idle BLAS threads spin after each vector norm, which doubles the CPU time of a step.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
