"""Varied histories of any size, and result lists that none of them holds."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import chain, count, islice
from pathlib import Path

from msgspec.structs import replace

from fedps_host.history.records import Result, Search
from fedps_host.personalizer import Personalizer
from fedps_training.simulation import Habits, Sources, Web, load_corpus, simulate_user

CACHE = Path(__file__).parent.parent / "build" / "histories"
_BETWEEN_SEARCHES = timedelta(minutes=45)
_UNSEEN_USERS = 10**9


@cache
def _web() -> Web:
    return Web(load_corpus(Sources()))


def _stream(first_user: int) -> Iterator[Search]:
    return chain.from_iterable(simulate_user(_web(), Habits(), u, 50) for u in count(first_user))


def searches(size: int, first_user: int = 0) -> Iterator[Search]:
    """One long history that ends now, made of many simulated users' searches."""
    start = datetime.now(UTC) - size * _BETWEEN_SEARCHES
    for number, search in enumerate(islice(_stream(first_user), size)):
        yield replace(search, user=None, engine="bing", time=start + number * _BETWEEN_SEARCHES)


def history_folder(size: int) -> Path:
    """A data folder with that many searches, built once. Copy it before changing it."""
    folder = CACHE / str(size)
    personalizer = Personalizer(folder)
    if not personalizer.history.count():
        personalizer.import_searches(searches(size))
    personalizer.prepare()
    personalizer.database.close()
    return folder


def unseen_lists(length: int) -> Iterator[Search]:
    """Pages that no history has, on sites that a long history has often seen."""
    stream = _stream(_UNSEEN_USERS + length * 10**6)
    for number in count():
        first = next(stream)
        listed = chain(first.results, chain.from_iterable(s.results for s in stream))
        results = [Result(f"{r.url}-{number}", r.title, r.snippet) for r in islice(listed, length)]
        yield Search(id=f"{length}-{number}", engine="bing", query=first.query, results=results)
