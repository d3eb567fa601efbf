"""A model folder and the two ONNX graphs that run it."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from fedps_host.paths import SHIPPED_MODEL
from fedps_host.ranking.example import Example
from fedps_host.ranking.graph_inputs import gradient_inputs, scoring_inputs
from fedps_host.ranking.lexicon import Lexicon
from fedps_host.ranking.ordering import cautious_order
from fedps_protocol.errors import FedpsError
from fedps_protocol.manifest import MANIFEST_FILE, WEIGHTS_FILE, Manifest, decode_manifest
from fedps_protocol.weights import Floats, decode_weights

SCORING_GRAPH = "scoring.onnx"
GRADIENT_GRAPH = "gradient.onnx"


class Model:
    """Words and starter weights come from `folder`; the graphs only ever from this package."""

    def __init__(self, folder: Path = SHIPPED_MODEL) -> None:
        self.folder = folder
        self.manifest = _read_manifest(folder)
        self.identity = self.manifest.identity
        if self.manifest.layout != _read_manifest(SHIPPED_MODEL).layout:
            raise FedpsError(
                f"The model in {folder} has other layers than this fedps runs. "
                "Use the same version of fedps as whoever made it.",
                code="bad_model",
            )
        self.starter = decode_weights(
            _read(folder / WEIGHTS_FILE), identity=self.identity, layout=self.manifest.layout
        )
        self.lexicon = Lexicon(folder)

    def __reduce__(self) -> tuple[type["Model"], tuple[Path]]:
        return Model, (self.folder,)

    def score(self, values: Floats, example: Example) -> Floats:
        inputs = scoring_inputs(values, example, self.lexicon)
        scores: Floats = self._scoring.run(None, inputs)[0]
        return scores

    def order(self, values: Floats, example: Example) -> list[int]:
        """Indexes into the results, best first."""
        if example.is_personal and np.isfinite(scores := self.score(values, example)).all():
            return cautious_order(scores)
        return list(range(len(example.ranks)))

    def gradient(self, values: Floats, example: Example) -> tuple[float, Floats]:
        """The loss on an example with a target, and its gradient with respect to `values`."""
        loss, gradient = self._gradient.run(None, gradient_inputs(values, example, self.lexicon))
        return float(loss), gradient

    def load_scoring_graph(self) -> None:
        _ = self._scoring

    @cached_property
    def _scoring(self) -> Any:
        return _load_graph(SCORING_GRAPH)

    @cached_property
    def _gradient(self) -> Any:
        return _load_graph(GRADIENT_GRAPH)


def _load_graph(name: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # An arena would keep the longest list's memory.
    options.enable_mem_pattern = False  # Every list has other shapes.
    # The export has optimized them. Doing it again would double the time to load, for no gain.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    graph = _read(SHIPPED_MODEL / name)
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        raise FedpsError(f"{name} is damaged; reinstall fedps.", code="bad_model") from error


def _read_manifest(folder: Path) -> Manifest:
    return decode_manifest(_read(folder / MANIFEST_FILE))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FedpsError(f"Cannot read {path}: {error.strerror}.", code="bad_model") from error
