"""Small owner-only JSON files, versioned, and replaced in one step."""

import os
import sys
import tempfile
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import BaseFileLock, FileLock

from fedps_protocol.errors import FedpsError

FORMAT = 1


class Stored(msgspec.Struct, kw_only=True):
    format: int = FORMAT


_Stored = TypeVar("_Stored", bound=Stored)


def read(path: Path, kind: type[_Stored], *, remedy: str) -> _Stored | None:
    try:
        data = path.read_bytes()
        if (found := msgspec.json.decode(data, type=Stored).format) > FORMAT:
            raise FedpsError(
                f"{path} has format {found}, which this fedps cannot read; upgrade it.",
                code="newer_format",
            )
        return msgspec.json.decode(data, type=kind)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise FedpsError(f"Cannot read {path}: {error}. {remedy}", code="damaged") from error


def write(path: Path, value: Stored) -> None:
    """When this returns, the contents would survive a power cut."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as scratch:
            draft = Path(scratch) / path.name
            write_private(draft, msgspec.json.format(msgspec.json.encode(value)) + b"\n")
            draft.replace(path)
        if sys.platform != "win32":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise FedpsError(f"Cannot write {path}: {error.strerror}.", code="storage") from error


def write_private(path: Path, data: bytes) -> None:
    path.touch(mode=0o600)
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def lock(folder: Path, name: str) -> BaseFileLock:
    return FileLock(folder / f"{name}.lock", mode=0o600, thread_local=False)
