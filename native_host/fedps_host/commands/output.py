"""What every command prints with: JSON on standard output, progress on standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click
import msgspec

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON only.")


def print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def progress(items: Iterable[T], label: str, length: int | None = None) -> Iterator[T]:
    """Yield `items`, drawing a bar if standard error is a terminal."""
    with click.progressbar(
        items, length, label, hidden=not sys.stderr.isatty(), show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar
