"""Turning word vectors of any size into a model folder that host and server can use."""

import io
from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from fedps_host.ranking.lexicon import DIMENSIONS, TABLE_SCALE, unit
from fedps_host.ranking.tokenizer import SPARE_ROWS, Vocabulary
from fedps_protocol import manifest
from fedps_protocol.weights import Floats, Weights, encode_weights
from fedps_training.peps.layout import LAYOUT
from fedps_training.vectors.word_list import chinese_folding

_HALF_WEIGHT_FREQUENCY = 3e-4
"""A word that makes up this share of text counts half as much as a rare one."""
_SPARE_ROW_WEIGHT = 0.6
_WHITENING = 0.7


def write_model_folder(
    folder: Path, frequencies: Mapping[str, float], vectors: Floats, starter: Floats
) -> None:
    """`vectors` has a row for each word of `frequencies`, which gives its share of text."""
    shares = np.fromiter(frequencies.values(), np.float32)
    weights = _HALF_WEIGHT_FREQUENCY / (_HALF_WEIGHT_FREQUENCY + shares)
    spare = np.random.default_rng(0).standard_normal((SPARE_ROWS, DIMENSIONS), np.float32)
    table = np.vstack([np.zeros(DIMENSIONS), _reduce(vectors, shares * weights), unit(spare)])
    folding = chinese_folding()
    vocabulary = Vocabulary(["", *frequencies], folding.variants, folding.standards)
    files = {
        manifest.VOCABULARY_FILE: msgspec.json.encode(vocabulary),
        manifest.WORD_TABLE_FILE: _npy((table * TABLE_SCALE).round().clip(-127, 127), np.int8),
        manifest.WORD_WEIGHTS_FILE: _npy(
            np.concatenate([[0], weights, np.full(SPARE_ROWS, _SPARE_ROW_WEIGHT)]), np.float16
        ),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    write_starter(folder, starter)


def write_starter(folder: Path, values: Floats) -> None:
    """Write the starter weights, and the manifest that ties them to the folder's words."""
    files = {name: (folder / name).read_bytes() for name in manifest.FROZEN_FILES}
    described = manifest.describe_model(files, LAYOUT)
    (folder / manifest.MANIFEST_FILE).write_bytes(manifest.encode_manifest(described))
    weights = Weights(described.identity, 0, values)
    (folder / manifest.WEIGHTS_FILE).write_bytes(encode_weights(weights))


def _reduce(vectors: Floats, importance: Floats) -> Floats:
    """Unit vectors along the principal components of the words that carry a text's meaning."""
    importance = importance / importance.sum()
    centred = unit(vectors)
    centred -= importance @ centred
    variances, axes = np.linalg.eigh((centred.T * importance) @ centred)
    variances, axes = variances[::-1][:DIMENSIONS], axes[:, ::-1][:, :DIMENSIONS]
    # Evening out the variances keeps a few broad components from deciding every cosine.
    reduced = centred @ (axes * (np.maximum(variances, 0) + 1e-4) ** (-_WHITENING / 2))
    return unit(np.pad(reduced, [(0, 0), (0, DIMENSIONS - reduced.shape[1])]))


def _npy(array: NDArray[np.floating], dtype: type[np.generic]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array.astype(dtype))
    return buffer.getvalue()
