"""Key agreement, and the masks that follow from keys. Every key is bound to one step."""

import numpy as np
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from fedps_protocol.grid import Residues
from fedps_protocol.messages import Step, violation


def agree(private: X25519PrivateKey, public: bytes) -> bytes:
    try:
        return private.exchange(X25519PublicKey.from_public_bytes(public))
    except ValueError as error:
        raise violation("a public key is not usable") from error


def derive_key(secret: bytes, step_digest: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), 32, salt=step_digest, info=f"fedps {purpose}".encode()).derive(secret)


class Masks:
    """Adds masks to `values` in place, reusing one buffer for all of them."""

    def __init__(self, step: Step, values: Residues) -> None:
        self._digest = step.digest
        self._values = values
        self._zeros = bytes(values.nbytes)
        self._buffer = bytearray(values.nbytes + 15)
        self._mask = np.frombuffer(self._buffer, f"<u{values.itemsize}", len(values))

    def own(self, seed: bytes, *, add: bool) -> None:
        self._apply(derive_key(seed, self._digest, "own mask"), add=add)

    def pairwise(self, key: X25519PrivateKey, position: int, peer: int, public: bytes) -> None:
        """Add the mask of the member at `position` for `peer`, which cancels the peer's for it."""
        secret = agree(key, public)
        self._apply(derive_key(secret, self._digest, "pair mask"), add=position < peer)

    def _apply(self, key: bytes, *, add: bool) -> None:
        stream = Cipher(algorithms.AES(key), modes.CTR(bytes(16))).encryptor()
        stream.update_into(self._zeros, self._buffer)
        (np.add if add else np.subtract)(self._values, self._mask, out=self._values)
