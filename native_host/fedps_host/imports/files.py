"""Telling what a file holds from its first bytes, and reading the searches in it."""

import codecs
import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, cast

from fedps_host.history.log_file import read_log_stream
from fedps_host.history.records import Search
from fedps_host.imports.activity import join_entries
from fedps_host.imports.activity_json import read_json_activity
from fedps_protocol.errors import FedpsError

BACKUP_MEMBER = "fedps-backup.json"
MAX_ACTIVITY_BYTES = 1_000_000_000
MAX_LOG_BYTES = 20_000_000_000

_HEAD_BYTES = 512 * 1024  # The HTML form opens with a long style sheet.
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,  # An encrypted member, or an unknown compression.
    ValueError,
)

_Members = Iterable[tuple[str, IO[bytes]]]


class Source(NamedTuple):
    searches: Iterable[Search]
    total: int
    """For showing progress. A log's blank lines count too."""


def read_file(file: BinaryIO, name: str) -> Source:
    """A search log or Takeout activity, plain or packed. `file` must be seekable."""
    with unpacking(name):
        head = _peek(file)
        if head.startswith(b"PK"):
            return _read_takeout(_zip_members(file, name), name)
        if head.startswith(b"\x1f\x8b"):
            file = cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb"))
            head = _peek(file)
        if head[257:263] in (b"ustar\0", b"ustar "):
            return _read_takeout(_tar_members(file), name)
        if _first_character(head) in (b"[", b"<"):
            return _listed(_read_activity(file.read(MAX_ACTIVITY_BYTES + 1), name), name)
        return read_search_log(file, name)


def read_folder(folder: Path) -> Source:
    """An unpacked Takeout."""

    def members() -> _Members:
        for path in sorted(folder.rglob("*")):
            if _could_be_activity(path.name) and path.is_file():
                with path.open("rb") as file:
                    yield str(path.relative_to(folder)), file

    with unpacking(str(folder)):
        return _read_takeout(members(), str(folder))


def read_search_log(file: BinaryIO, name: str) -> Source:
    lines = 0
    while chunk := file.read(1 << 20):
        lines += chunk.count(b"\n")
        if file.tell() > MAX_LOG_BYTES:
            raise FedpsError(f"{name} is over the limit of {MAX_LOG_BYTES:,} bytes.")
    file.seek(0)
    return Source((search for search, _ in read_log_stream(file, name)), lines)


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except _ARCHIVE_ERRORS as error:
        raise FedpsError(f"Cannot read {name}: {error}.") from error


def _read_takeout(members: _Members, name: str) -> Source:
    """Folders and files are named in the account's language, so only their content tells."""
    searches = []
    for member, file in members:
        head = file.read(_HEAD_BYTES)
        is_json = _first_character(head) == b"[" and b'"header"' in head[:4096]
        if is_json or b"outer-cell" in head:
            data = head + file.read(MAX_ACTIVITY_BYTES + 1 - len(head))
            if b"/search?" in data:
                searches += _read_activity(data, f"{name}, {member}")
    return _listed(searches, name)


def _read_activity(data: bytes, name: str) -> list[Search]:
    if len(data) > MAX_ACTIVITY_BYTES:
        raise FedpsError(f"{name} is over the limit of {MAX_ACTIVITY_BYTES:,} bytes.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FedpsError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    if _first_character(data[:_HEAD_BYTES]) == b"[":
        return join_entries(read_json_activity(text, name))
    from fedps_host.imports.activity_html import read_html_activity  # dateparser is slow to load.

    return join_entries(read_html_activity(text, name))


def _listed(searches: list[Search], name: str) -> Source:
    if not searches:
        raise FedpsError(
            f"{name} holds no Google searches. In Takeout, choose My Activity and include Search. "
            "A large export comes in several parts, and only one has them. A search log must "
            "have one JSON object a line, with no array around them."
        )
    return Source(searches, len(searches))


def _zip_members(file: BinaryIO, name: str) -> _Members:
    with zipfile.ZipFile(file) as archive:
        if BACKUP_MEMBER in archive.namelist():
            raise FedpsError(f"{name} is a fedps backup. Restore it instead of importing it.")
        for member in filter(_could_be_activity, archive.namelist()):
            with archive.open(member) as content:
                yield member, content


def _tar_members(file: BinaryIO) -> _Members:
    with tarfile.open(fileobj=file, mode="r|") as archive:
        for member in archive:
            wanted = member.isfile() and _could_be_activity(member.name)
            if wanted and (content := archive.extractfile(member)):
                yield member.name, content


def _could_be_activity(name: str) -> bool:
    return name.lower().endswith((".json", ".html"))


def _peek(file: BinaryIO) -> bytes:
    head = file.read(4096)
    file.seek(0)
    return head


def _first_character(head: bytes) -> bytes:
    return head.removeprefix(codecs.BOM_UTF8).lstrip()[:1]
