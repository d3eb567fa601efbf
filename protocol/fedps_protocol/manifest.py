"""A model folder's table of contents, and the identity that follows from it."""

import hashlib
from collections.abc import Mapping

import msgspec

from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Layout, Tensor

MANIFEST_FORMAT = 1
MANIFEST_FILE = "model.json"
WEIGHTS_FILE = "weights.bin"
VOCABULARY_FILE = "vocabulary.json"
WORD_TABLE_FILE = "word_table.npy"
WORD_WEIGHTS_FILE = "word_weights.npy"
FROZEN_FILES = (VOCABULARY_FILE, WORD_TABLE_FILE, WORD_WEIGHTS_FILE)


class Manifest(msgspec.Struct, frozen=True):
    format: int
    sha256: dict[str, str]
    """The hash of each of `FROZEN_FILES`."""
    layout: tuple[Tensor, ...]

    @property
    def identity(self) -> str:
        """Equal for two models exactly when one's weights fit the other."""
        files = [self.sha256[name] for name in FROZEN_FILES]
        shapes = [(tensor.name, tensor.shape, tensor.group) for tensor in self.layout]
        return hashlib.sha256(msgspec.json.encode([files, shapes])).hexdigest()


def describe_model(files: Mapping[str, bytes], layout: Layout) -> Manifest:
    hashes = {name: hashlib.sha256(files[name]).hexdigest() for name in FROZEN_FILES}
    return Manifest(MANIFEST_FORMAT, hashes, tuple(layout))


def encode_manifest(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"


def decode_manifest(data: bytes) -> Manifest:
    try:
        manifest = msgspec.json.decode(data, type=Manifest)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise FedpsError(f"{MANIFEST_FILE} is damaged: {error}", code="bad_model") from error
    if manifest.format != MANIFEST_FORMAT:
        raise FedpsError(
            f"{MANIFEST_FILE} has format {manifest.format}, which this fedps cannot read; "
            "upgrade it.",
            code="bad_model",
        )
    if set(manifest.sha256) != set(FROZEN_FILES):
        raise FedpsError(
            f"{MANIFEST_FILE} must list exactly {', '.join(FROZEN_FILES)}.", code="bad_model"
        )
    return manifest
