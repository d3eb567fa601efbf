"""Global vectors by word2vec: trained here, or read from a file."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from fedps_host.commands.output import progress
from fedps_host.ranking.lexicon import DIMENSIONS
from fedps_host.ranking.tokenizer import IS_UNSPACED, Tokenizer
from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Floats


def train_vectors(
    texts: Iterable[str], tokenizer: Tokenizer, *, max_words: int, min_count: int, epochs: int
) -> tuple[list[str], Floats]:
    """Words, the commonest first, and their vectors."""
    with tempfile.TemporaryDirectory() as scratch:
        # Splitting once into a file lets gensim make its passes on every core.
        corpus = Path(scratch, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as file:
            for text in progress(texts, "Reading paragraphs"):
                if words := " ".join(_words(text, tokenizer)):
                    print(words, file=file)
        model = Word2Vec(
            vector_size=DIMENSIONS,
            sg=1,
            min_count=min_count,
            max_final_vocab=max_words,
            workers=os.cpu_count() or 1,
        )
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv) < 2:
            raise FedpsError(f"The text has too few words that occur {min_count} times or more.")
        model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=epochs)
    return list(model.wv.index_to_key), model.wv.vectors


def read_vectors(path: Path, tokenizer: Tokenizer, *, max_words: int) -> tuple[list[str], Floats]:
    """The file's words as the tokenizer spells them. Of two that then agree, the first stays."""
    binary = ".bin" in (suffix.lower() for suffix in path.suffixes)
    try:
        stored = KeyedVectors.load_word2vec_format(
            path.absolute(), binary=binary, limit=2 * max_words, encoding="utf-8-sig"
        )
    except (ValueError, EOFError, OSError) as error:
        kind = "binary" if binary else "text"
        raise FedpsError(
            f"{path} is not a word2vec {kind} file: {error}. Its first line must give the number "
            "of words and of dimensions, and a binary file must be named .bin."
        ) from error
    rows: dict[str, int] = {}
    for row, word in enumerate(stored.index_to_key):
        if word and len(runs := tokenizer.runs(word)) == 1 and len(rows) < max_words:
            rows.setdefault(runs[0], row)
    vectors = stored.vectors[list(rows.values())]
    if len(rows) < 2 or not np.isfinite(vectors).all():
        raise FedpsError(f"{path} needs at least two words, and finite numbers only.")
    return list(rows), vectors


def _words(text: str, tokenizer: Tokenizer) -> Iterator[str]:
    """Chinese and Japanese are split into the shipped model's words."""
    for run in tokenizer.runs(text):
        if IS_UNSPACED(run):
            rows = tokenizer.encode(run, len(run))
            yield from (tokenizer.words[row] for row in rows if row < len(tokenizer.words))
        else:
            yield run
