"""The text of a search, in the forms that it is looked up by."""

import unicodedata
from collections.abc import Sequence
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from fedps_host.history.records import Search

_SIGNATURE_BITS = 12
_SPREAD = np.uint32(2654435761)


def fold(text: str) -> str:
    """`text` without differences of case or character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def plain(text: str) -> str:
    """`text` folded, with single spaces."""
    return " ".join(fold(text).split())


def summary(search: Search) -> bytes:
    """What the history list shows of a search, and so what its search box looks in."""
    opened = (f"{result.title}\n{unquote(result.url)}" for result in search.opened)
    return fold("\n".join([search.query, *opened])).encode()


def everything(search: Search) -> str:
    """Every text that the user or a page supplied, a line each."""
    texts = [search.query, str(search.user or "")]
    for result in search.results:
        texts += [result.title, result.snippet, result.url]
        if "%" in result.url or "+" in result.url:
            texts.append(unquote(result.url.replace("+", " ")))
    return "\n".join(map(plain, texts))


def signature(search: Search) -> bytes:
    """A Bloom filter of all three-byte runs, so that finding a phrase reads few whole searches."""
    present = np.zeros(1 << _SIGNATURE_BITS, np.bool_)
    present[_trigram_bits(everything(search))] = True
    return np.packbits(present, bitorder="little").tobytes()


def may_hold(signatures: Sequence[bytes], phrase: str) -> NDArray[np.bool_]:
    """False for each signature whose search surely lacks `phrase`, which must be `plain`."""
    bits = np.unique(_trigram_bits(phrase))
    table = np.frombuffer(b"".join(signatures), np.uint8).reshape(len(signatures), -1)
    return np.asarray((table[:, bits >> 3] >> (bits & 7).astype(np.uint8) & 1).all(1))


def _trigram_bits(text: str) -> NDArray[np.uint32]:
    codes = np.frombuffer(text.encode(errors="replace"), np.uint8).astype(np.uint32)
    trigrams = codes[:-2] << 16 | codes[1:-1] << 8 | codes[2:]
    return np.asarray((trigrams * _SPREAD) >> (32 - _SIGNATURE_BITS), np.uint32)
