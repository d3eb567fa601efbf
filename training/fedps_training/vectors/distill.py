"""Static word vectors from a multilingual sentence encoder that reads each word alone."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from fedps_host.commands.output import progress
from fedps_protocol.weights import Floats

_BATCH = 512


def encode_words(words: Sequence[str], teacher: str) -> Floats:
    tokenizer = AutoTokenizer.from_pretrained(teacher)
    encoder = AutoModel.from_pretrained(teacher).eval()
    pieces = tokenizer(list(words))["input_ids"]
    lengths = np.array([len(word) for word in pieces])
    # Batches of equal length need no padding, which halves the work.
    batches = [
        batch
        for length in np.unique(lengths)
        for alike in [np.flatnonzero(lengths == length)]
        for batch in np.array_split(alike, -(-len(alike) // _BATCH))
    ]
    vectors = np.empty((len(words), encoder.config.hidden_size), np.float32)
    with torch.inference_mode():
        for batch in progress(batches, "Encoding words"):
            states = encoder(torch.tensor([pieces[i] for i in batch])).last_hidden_state
            vectors[batch] = states.mean(1).numpy()
    return vectors
