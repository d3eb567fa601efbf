"""Care for the person at the terminal."""

import re
import sys
from collections.abc import Callable

import click

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def confirm(question: Callable[[], str]) -> None:
    """Stop unless the user agrees. Without a terminal, nobody is asked."""
    if sys.stdin.isatty() and sys.stderr.isatty():
        click.confirm(question(), abort=True, err=True)


def printable(text: str) -> str:
    """A page wrote this text, so it must not be able to steer the terminal."""
    return _CONTROL.sub(" ", text)
