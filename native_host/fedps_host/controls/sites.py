"""Sites as people type them, and as links name them."""

import re
from typing import NamedTuple

from fedps_host.history.links import address, unwrap
from fedps_protocol.errors import FedpsError

_HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*")
_LINK = re.compile(
    r"(?:([a-z][a-z0-9+.-]*)://)?(?:[^/?#@\s]*@)?([^/?#:\s›]*)(?::\d*)?([/?][^#]*)?", re.IGNORECASE
)
_MAX_HOST_LENGTH = 253
_MAX_LINK_LENGTH = 2048


class Link(NamedTuple):
    scheme: str
    host: str
    path: str
    """With the query string, and "/" where the engine hid it."""


def split_link(url: str) -> Link:
    parts = _LINK.match(unwrap(url.strip()).removeprefix("//"), 0, _MAX_LINK_LENGTH)
    assert parts, "every group is optional"
    scheme, host, path = parts.groups("")
    host = _ascii(host)[-_MAX_HOST_LENGTH:]
    return Link(scheme.lower() or "https", host, path if path[:1] == "/" else f"/{path}")


def parse_host(text: str) -> str:
    host = _ascii(text)
    if len(host) > _MAX_HOST_LENGTH or not _HOST.fullmatch(host):
        raise FedpsError(f"{text[:80]!r} is not a site. Write it like example.com.")
    return host


def parse_site(text: str) -> str:
    """The site that `text` names or links to. It stands for its subdomains too."""
    typed = text.strip().removeprefix("*.")
    site = "" if re.search(r"\s[^›]*$", typed) and "›" not in typed else address(typed).site
    return parse_host(site.partition(":")[0] or text)


def enclosing_sites(host: str) -> list[str]:
    """For "a.example.com": itself, "example.com" and "com"."""
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def _ascii(host: str) -> str:
    host = host.lower().removesuffix(".")
    if host.isascii() or len(host) > _MAX_HOST_LENGTH:
        return host
    try:
        return host.encode("idna").decode()
    except UnicodeError:
        return host
