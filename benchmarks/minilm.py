"""The peer for ranking speed: quantized MiniLM-L6 encoding a query and its results."""

import os
import time

os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from fedps_host.history.records import Search

_MODEL = "Xenova/all-MiniLM-L6-v2"


class MiniLM:
    """On one thread, as the host ranks, and cut at the same 50 tokens a result."""

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(_MODEL, "tokenizer.json"))
        self._tokenizer.enable_truncation(50)
        self._tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        graph = hf_hub_download(_MODEL, "onnx/model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(graph, options)

    def milliseconds(self, search: Search) -> float:
        start = time.perf_counter()
        for texts in ([search.query], [f"{r.title} {r.snippet}" for r in search.results]):
            encoded = self._tokenizer.encode_batch(texts)
            ids = np.array([text.ids for text in encoded])
            mask = np.array([text.attention_mask for text in encoded])
            self._session.run(
                None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            )
        return (time.perf_counter() - start) * 1000
