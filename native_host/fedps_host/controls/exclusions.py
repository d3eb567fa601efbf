"""What may be kept of a search, given words and sites that must not be."""

import re
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace

from fedps_host.controls.sites import enclosing_sites, split_link
from fedps_host.history.records import Result, Search
from fedps_host.history.text import plain
from fedps_host.ranking.tokenizer import IS_UNSPACED, UNSPACED

BLANK = Result("")
"""Stands in for a result that is not kept, so that the others keep their ranks."""


def without(search: Search, words: Collection[str], sites: Collection[str]) -> Search | None:
    """None if the query or an opened result is excluded; else with excluded results blanked.

    A site is excluded wherever it is named, as in "site:example.com" or another page's snippet.
    """
    if not (words or sites):
        return search
    mentions = _finder(tuple(words), tuple(sites)).search

    def is_excluded(result: Result) -> bool:
        return bool(
            mentions(plain(f"{result.title} | {result.snippet} | {unquote(result.url)}"))
            or any(site in sites for site in enclosing_sites(split_link(result.url).host))
        )

    if mentions(plain(search.query)) or any(map(is_excluded, search.opened)):
        return None
    return replace(search, results=[BLANK if is_excluded(r) else r for r in search.results])


@lru_cache(maxsize=2)
def _finder(words: tuple[str, ...], sites: tuple[str, ...]) -> re.Pattern[str]:
    """Finds a word at the start of others, "tax" in "taxes" but not "syntax", and a site whole."""
    options = [re.escape(word) for word in words if IS_UNSPACED(word)]
    if spaced := "|".join(re.escape(word) for word in words if not IS_UNSPACED(word)):
        options.append(rf"(?<![^\W_{UNSPACED}])(?:{spaced})")
    if named := "|".join(re.escape(site) for site in sites if "." in site):
        options.append(rf"(?<![a-z0-9-])(?:{named})(?!\.?[a-z0-9])")
    return re.compile("|".join(options) or "(?!)")
