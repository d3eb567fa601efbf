"""The frozen word table, memory-mapped, with the tokenizer that indexes it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from fedps_host.ranking.tokenizer import PADDING, SPARE_ROWS, Tokenizer, Vocabulary
from fedps_protocol.errors import FedpsError
from fedps_protocol.manifest import VOCABULARY_FILE, WORD_TABLE_FILE, WORD_WEIGHTS_FILE
from fedps_protocol.weights import Floats

DIMENSIONS = 96
TABLE_SCALE = 300
"""A row of the table is a unit vector times this, as bytes."""
QUERY_TOKENS = 20
RESULT_TOKENS = 50

Rows = NDArray[np.int32]


class Lexicon:
    def __init__(self, folder: Path) -> None:
        try:
            vocabulary = (folder / VOCABULARY_FILE).read_bytes()
            self.tokenizer = Tokenizer(msgspec.json.decode(vocabulary, type=Vocabulary))
            self._table = np.asarray(np.load(folder / WORD_TABLE_FILE, mmap_mode="r"))
            self.weights: Floats = np.load(folder / WORD_WEIGHTS_FILE).astype(np.float32)
            """How much each word says: near 1 if rare, near 0 for a stop word, 0 for padding."""
        except (OSError, ValueError, EOFError, msgspec.DecodeError) as error:
            raise FedpsError(
                f"Cannot read the word vectors in {folder}: {error}", code="bad_model"
            ) from error
        rows = len(self.tokenizer.words) + SPARE_ROWS
        found = (self._table.shape, self._table.dtype.name, self.weights.shape)
        if found != ((rows, DIMENSIONS), "int8", (rows,)):
            raise FedpsError(
                f"The word table in {folder} does not fit its vocabulary.", code="bad_model"
            )

    def encode(self, texts: Sequence[str], limit: int) -> Rows:
        """A row of tokens for each text, padded to the longest."""
        encoded = [self.tokenizer.encode(text, limit) for text in texts]
        rows = np.full((len(texts), max([1, *map(len, encoded)])), PADDING, np.int32)
        for row, tokens in zip(rows, encoded, strict=True):
            row[: len(tokens)] = tokens
        return rows

    def vectors(self, rows: Rows) -> Floats:
        vectors: Floats = self._table.take(rows, axis=0).astype(np.float32)
        vectors *= 1 / TABLE_SCALE
        return vectors

    def pool(self, rows: Rows) -> Floats:
        """A unit vector for each text of `encode`, or zeros for one without words."""
        return unit((self.weights[rows][:, None] @ self.vectors(rows))[:, 0])


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-9)[..., None]
    return scaled
