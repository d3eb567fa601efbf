"""Reading the search log: JSON Lines, plain or gzipped."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec

from fedps_host.history.records import Search
from fedps_protocol.errors import FedpsError

MAX_LINE_CHARACTERS = 4_000_000
STANDARD_INPUT = Path("-")

# Lax, so that a time may also be Unix seconds.
_decode = msgspec.json.Decoder(Search, strict=False).decode


def read_log(path: Path) -> Iterator[Search]:
    return (search for search, _ in read_log_lines(path))


def read_log_lines(path: Path) -> Iterator[tuple[Search, str]]:
    """Each search in the file, or in standard input for "-", with the line that it came from."""
    name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        stream = _open(path)
    except OSError as error:
        raise FedpsError(f"Cannot read {name}: {error.strerror}.") from error
    return read_log_stream(stream, name)


def read_log_stream(stream: BinaryIO | gzip.GzipFile, name: str) -> Iterator[tuple[Search, str]]:
    try:
        with io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
            lines = iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), "")
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line, f"{name}, line {number}"), line
    except UnicodeDecodeError as error:
        raise FedpsError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise FedpsError(f"Cannot read {name}: {error}") from error


def _open(path: Path) -> BinaryIO | gzip.GzipFile:
    if path == STANDARD_INPUT:
        return sys.stdin.buffer
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _parse(line: str, place: str) -> Search:
    if len(line) > MAX_LINE_CHARACTERS:
        raise FedpsError(f"{place}: longer than {MAX_LINE_CHARACTERS:,} characters.")
    try:
        return _decode(line)
    except msgspec.ValidationError as error:
        hint = " Write times like 2026-03-01T09:07:46Z." if "$.time" in str(error) else ""
        raise FedpsError(f"{place}: {error}.{hint}") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise FedpsError(f"{place}: {error}. A log holds one JSON object a line.") from error
