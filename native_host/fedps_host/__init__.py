"""Everything that runs on a user's machine."""

import os

# onnxruntime reports usage and writes a device id on import unless this is set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# The matrices here are tiny: a pool of BLAS threads only costs start-up time and wake-ups.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "0.1.0"
