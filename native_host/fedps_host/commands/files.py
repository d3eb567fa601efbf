"""Files named on the command line, where "-" is standard input or output."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

import click

from fedps_host.commands.output import progress
from fedps_host.controls.importing import Imported, Track
from fedps_host.history.records import Search
from fedps_protocol.errors import FedpsError

FILE = click.Path(allow_dash=True, path_type=Path)
_STANDARD = Path("-")


@contextmanager
def reading(path: Path) -> Iterator[tuple[BinaryIO, str]]:
    """A seekable file, and what to call it in messages."""
    try:
        file = sys.stdin.buffer if path == _STANDARD else path.open("rb")
    except OSError as error:
        raise FedpsError(f"Cannot read {path}: {error.strerror}.") from error
    name = "standard input" if path == _STANDARD else str(path)
    with file:
        if file.seekable():
            yield file, name
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                yield copy, name


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that replaces `path` only once it is whole."""
    if path == _STANDARD:
        yield sys.stdout.buffer
        return
    partial = None
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
            partial = Path(file.name)
            yield cast(BinaryIO, file)
        partial.replace(path)
    except OSError as error:
        raise FedpsError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if partial:
            partial.unlink(missing_ok=True)


def bar(label: str) -> Track:
    def track(searches: Iterable[Search], total: int) -> Iterable[Search]:
        return progress(searches, label, total)

    return track


def describe(imported: Imported) -> str:
    left_out = f" {imported.left_out:,} were decoys, too old or never to be recorded."
    return (
        f"Imported {imported.added:,} searches; "
        f"{imported.already_held:,} were already in the history."
    ) + (left_out if imported.left_out else "")
