"""Building, simulating and evaluating the model."""

import os

# The ONNX exporter imports onnxruntime, possibly before fedps_host has silenced it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
