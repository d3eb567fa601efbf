"""The demo engine's few pages, its search, and the history of a user who likes wildlife."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from fedps_host.history.records import Result, Search

AMBIGUOUS_QUERIES = ("jaguar", "python", "puma", "mustang")
INTEREST = "wildlife"
EARLIER_QUERIES = ("lions", "speed", "snow", "wolves", "tiger", "amazon", "bears", "crocodile")


class Page(NamedTuple):
    number: int
    topic: str
    site: str
    title: str
    snippet: str

    def url(self, port: int) -> str:
        # Browsers send every name under .localhost to this machine.
        return f"http://{self.site}.localhost:{port}/page/{self.number}"


PAGES = [
    Page(number, *line.split("\t"))
    for number, line in enumerate(
        Path(__file__).with_name("pages.tsv").read_text(encoding="utf-8").splitlines()
    )
]


def find(query: str) -> list[Page]:
    """The pages that share most words with `query`. It knows nothing of the user."""
    wanted = _words(query)
    shared = {page: len(wanted & _words(f"{page.title} {page.snippet}")) for page in PAGES}
    return sorted(filter(shared.get, PAGES), key=lambda page: -shared[page])[:10]


def earlier_searches(port: int) -> list[Search]:
    """One a day. None shows a page that the ambiguous queries find."""
    searches = []
    for days, query in enumerate(EARLIER_QUERIES, start=1):
        pages = [page for page in find(query) if _words(page.title).isdisjoint(AMBIGUOUS_QUERIES)]
        searches.append(
            Search(
                time=datetime.now(UTC) - timedelta(days=days),
                engine="searxng",
                query=query,
                results=[Result(page.url(port), page.title, page.snippet) for page in pages],
                clicks=[rank for rank, page in enumerate(pages) if page.topic == INTEREST][:1],
            )
        )
    return searches


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower())}
