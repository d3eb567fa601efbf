"""Real queries, person by person, from a log, a plain list or the simulator."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fedps_host.history.log_file import read_log
from fedps_host.history.records import Search
from fedps_protocol.errors import FedpsError

_SITTING_GAP_MS = 30 * 60 * 1000
_QUERIES_PER_PRETEND_PERSON = 25


class RealQuery(NamedTuple):
    text: str
    starts_sitting: bool
    clicked: bool | None


class People(NamedTuple):
    queries: list[list[RealQuery]]
    has_histories: bool
    """False for a plain list, whose queries are only dealt out to pretend people."""


def read_people(path: Path) -> People:
    if path.suffix.lower() != ".txt":
        return from_searches(read_log(path))
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise FedpsError(f"Cannot read {path} as UTF-8 text: {error}") from error
    queries = [RealQuery(line.strip(), True, None) for line in lines if line.strip()]
    size = _QUERIES_PER_PRETEND_PERSON
    return People([queries[start : start + size] for start in range(0, len(queries), size)], False)


def from_searches(searches: Iterable[Search]) -> People:
    by_user: dict[object, list[tuple[int, str, bool]]] = {}
    for search in searches:
        entry = search.milliseconds, search.query, bool(search.clicks)
        by_user.setdefault(search.user, []).append(entry)
    people = []
    for entries in by_user.values():
        entries.sort(key=lambda entry: entry[0])
        people.append(
            [
                RealQuery(text, not turn or time - entries[turn - 1][0] > _SITTING_GAP_MS, clicked)
                for turn, (time, text, clicked) in enumerate(entries)
            ]
        )
    return People(people, True)


def simulated(users: int, searches: int, seed: int) -> People:
    from fedps_training.simulation import Habits, Sources, Web, load_corpus, simulate_user

    web = Web(load_corpus(Sources()))
    return from_searches(
        search
        for user in range(users)
        for search in simulate_user(web, Habits(), seed * users + user, searches)
    )
