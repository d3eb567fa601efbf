"""Native messaging frames: a 32-bit length in native byte order, then that many bytes."""

import struct
from typing import BinaryIO

from fedps_protocol.errors import FedpsError

MAX_REQUEST_BYTES = 8 * 1024 * 1024
MAX_REPLY_BYTES = 1024 * 1024
"""The browser closes the port on a longer one."""

_LENGTH = struct.Struct("=I")


def read_frame(stream: BinaryIO) -> bytes | None:
    """The next frame, or None at the end of input.

    An oversized frame raises at once. `skip_frame` then finds the start of the next one.
    """
    header = stream.read(_LENGTH.size)
    if not header:
        return None
    if len(header) < _LENGTH.size:
        raise FedpsError("The input ended inside a message's length.", code="truncated")
    (length,) = _LENGTH.unpack(header)
    if length > MAX_REQUEST_BYTES:
        raise OversizedFrameError(length)
    frame = stream.read(length)
    if len(frame) < length:
        raise FedpsError(
            f"The input ended after {len(frame)} of a message's {length} bytes.", code="truncated"
        )
    return frame


def skip_frame(stream: BinaryIO, length: int) -> None:
    while length and (chunk := stream.read(min(length, 1 << 16))):
        length -= len(chunk)


def write_frame(stream: BinaryIO, frame: bytes) -> None:
    stream.write(_LENGTH.pack(len(frame)) + frame)
    stream.flush()


class OversizedFrameError(FedpsError):
    def __init__(self, length: int) -> None:
        super().__init__(
            f"A message of {length:,} bytes is over the limit of {MAX_REQUEST_BYTES:,}.",
            code="too_large",
        )
        self.length = length
