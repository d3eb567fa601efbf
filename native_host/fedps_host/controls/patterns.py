"""Match patterns, as browsers and uBlacklist write them: `*://*.example.com/path/*`."""

import re
from typing import NamedTuple
from urllib.parse import quote

from fedps_host.controls.sites import Link, enclosing_sites, parse_host, parse_site
from fedps_protocol.errors import FedpsError

MAX_PATTERN_LENGTH = 1000

_PATTERN = re.compile(r"(\*|https?)://(\*\.|\*(?=/))?([^/*\s]*)(/\S*)", re.IGNORECASE)
_INDEXED_FOLDERS = 2


class Pattern(NamedTuple):
    text: str
    place: str
    """The host and leading folders that the pattern spells out. Rules are looked up by it."""
    glob: str
    """For SQLite's GLOB, against `target(link)`."""


def parse_pattern(text: str) -> Pattern:
    """A match pattern, or a bare site, which stands for all its pages and subdomains."""
    text = text.strip()
    if len(text) > MAX_PATTERN_LENGTH:
        raise FedpsError(f"A pattern may have at most {MAX_PATTERN_LENGTH:,} characters.")
    if "/" not in text:
        text = f"*://*.{parse_site(text)}/*"
    if not (parts := _PATTERN.fullmatch(text)) or not (parts[3] or parts[2] == "*"):
        raise FedpsError(
            f"{text[:80]!r} is neither a site like example.com "
            "nor a match pattern like *://*.example.com/*."
        )
    scheme, wildcard, host, path = parts.groups("")
    scheme, host, path = scheme.lower(), wildcard + (host and parse_host(host)), _escape(path)
    literal = path.partition("*")[0]
    glob = re.sub(r"\*+", "*", re.sub(r"[?\[]", r"[\g<0>]", path))
    return Pattern(
        f"{scheme}://{host}{path}",
        host + _folders(literal)[-1],
        f"{'http*' if scheme == '*' else scheme} {glob}",
    )


def places(link: Link) -> list[str]:
    """The `place` of every pattern that could match `link`, the most specific first."""
    hosts = [link.host, *(f"*.{site}" for site in enclosing_sites(link.host)), "*"]
    folders = _folders(_escape(link.path))[::-1]
    return [host + folder for host in hosts for folder in folders]


def target(link: Link) -> str:
    return f"{link.scheme} {_escape(link.path)}"


def _folders(path: str) -> list[str]:
    """For "/a/b/c/d": "", "/a" and "/a/b"."""
    names = path.split("/", _INDEXED_FOLDERS + 1)[:-1]
    return ["/".join(names[: count + 1]) for count in range(len(names))]


def _escape(path: str) -> str:
    return quote(path, safe="!#$%&'()*+,/:;=?@[]^|", errors="replace")
