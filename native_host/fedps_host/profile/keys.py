"""The hashes under which the profile knows a query, a page and a site."""

import re
from hashlib import blake2b
from typing import NamedTuple

from fedps_host.history.links import Address
from fedps_host.history.text import fold

_SITE_SUFFIX = re.compile(r"\s+[-|–—·:/]\s+(?!.*\s[-|–—·:/]\s)")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_TITLE_LETTERS = 36  # Engines cut long titles, each at its own length.


class ResultKeys(NamedTuple):
    """A page with a hidden destination is known by its site and title.

    It must match the same page seen with its address, while two addresses that share a title
    stay apart. So each kind leaves its opens under one title key, and looks under the other's.
    """

    page: int
    twin: int
    """Where to look for this page as the other kind."""
    alias: int
    """Where the other kind will look for this page."""
    section: int
    site: int


def key(*parts: str) -> int:
    digest = blake2b("\0".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", fold(text))


def query_key(query: str) -> int:
    return key(*fold(query).split())


def result_keys(address: Address, title: str) -> ResultKeys:
    site, page = address
    name = _page_name(title[:300], site)
    by_title, site_key = key("title", site, name), key("site", site)
    # Flipping a bit gives a related key without hashing again.
    if page is None:
        return ResultKeys(by_title, by_title ^ 1, by_title, site_key ^ 1, site_key)
    section = key("section", site, page[1:].partition("/")[0])
    return ResultKeys(key("page", site, page), by_title, by_title ^ 1, section, site_key)


def _page_name(title: str, site: str) -> str:
    """The start of the title, less the site's name that only some engines append."""
    start, *suffix = _SITE_SUFFIX.split(title, maxsplit=1)
    if suffix and letters(suffix[0]) in site.replace(".", "").replace("-", ""):
        title = start
    return letters(title)[:_TITLE_LETTERS]
