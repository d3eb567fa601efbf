"""A log as the host would have lived it: each user from an empty profile, in order of time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.example import Example, can_teach, with_target
from fedps_host.ranking.model import Model
from fedps_host.ranking.page import Page
from fedps_protocol.errors import FedpsError

_TICK = timedelta(milliseconds=1)


@dataclass(frozen=True)
class Turn:
    """One search with at least one result, and what the host knew just before it."""

    index: int
    """Its place in the sorted log."""
    user: str
    search: Search
    page: Page
    example: Example
    earlier_searches: int
    has_clicked_result: bool
    """Whether the user had opened any of its results before."""

    @property
    def opened_pages(self) -> list[int]:
        return [self.page.keys[click].page for click in self.search.clicks or []]


@dataclass(frozen=True)
class Replay:
    turns: list[Turn]
    split: int
    """Shared weights may train only on the searches before this index."""

    @property
    def earlier(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.index < self.split]

    @property
    def scored(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.index >= self.split and turn.search.clicks]

    def training_examples(self) -> dict[str, list[Example]]:
        examples: dict[str, list[Example]] = defaultdict(list)
        for turn in self.earlier:
            if turn.example.target:
                examples[turn.user].append(turn.example)
        return dict(examples)


def sort_log(searches: Iterable[Search]) -> list[Search]:
    log = list(searches)
    timeless = sum(search.time is None for search in log)
    if 0 < timeless < len(log):
        raise FedpsError(f"{timeless} of {len(log)} searches have no time, so cannot be ordered.")
    return log if timeless else sorted(log, key=lambda search: search.milliseconds)


def replay(
    log: Sequence[Search],
    model: Model,
    *,
    at_split: Callable[[Personalizer], object] | None = None,
    watch: Callable[[Iterable[Turn]], Iterable[Turn]] = iter,
) -> Replay:
    """`log` is sorted. `at_split` sees each user's host once, when the later half begins."""
    split = len(log) // 2
    by_user: dict[str, list[tuple[int, Search]]] = defaultdict(list)
    for index, search in enumerate(log):
        if search.results:
            by_user[str(search.user)].append((index, search))
    turns = (
        turn
        for user, searches in by_user.items()
        for turn in _replay_user(user, searches, model, split, at_split)
    )
    return Replay(sorted(watch(turns), key=lambda turn: turn.index), split)


def _replay_user(
    user: str,
    searches: list[tuple[int, Search]],
    model: Model,
    split: int,
    at_split: Callable[[Personalizer], object] | None,
) -> Iterator[Turn]:
    host = Personalizer(None, model)
    pages = [Page(search, model.lexicon) for search in _in_strict_order(s for _, s in searches)]
    opened: set[int] = set()
    for count, ((index, search), page) in enumerate(zip(searches, pages, strict=True)):
        if at_split and index >= split:
            at_split(host)
            at_split = None
        example = host.example(replace(page.search, order=None, clicks=None))
        if index < split and can_teach(page):
            follows = count + 1 < len(searches) and searches[count + 1][0] < split
            example = with_target(example, page, pages[count + 1] if follows else None)
        clicked_before = any(keys.page in opened for keys in page.keys)
        turn = Turn(index, user, search, page, example, count, clicked_before)
        yield turn
        host.record(page.search)
        opened.update(turn.opened_pages)
    host.database.close()


def _in_strict_order(searches: Iterable[Search]) -> Iterator[Search]:
    """Searches that share a time keep their order; those without one are laid a day apart."""
    last = datetime(1, 1, 1, tzinfo=UTC)
    for day, search in enumerate(searches):
        time = search.time or datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=day)
        last = max(time, last + _TICK)
        yield replace(search, id=None, time=last)
