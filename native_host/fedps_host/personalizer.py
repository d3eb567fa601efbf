"""History, profile and model of one data folder, kept in step with each other."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from fedps_host.controls.lessons import Words, is_about
from fedps_host.controls.settings import Settings
from fedps_host.controls.strength import at_strength
from fedps_host.decoys.store import DecoyStore
from fedps_host.history.records import Search
from fedps_host.history.store import EARLIEST, History, Stored
from fedps_host.history.text import plain
from fedps_host.profile.personal_vectors import START_OFFSET
from fedps_host.profile.store import Profile
from fedps_host.ranking.example import Example, build_example, can_teach, with_target
from fedps_host.ranking.model import Model
from fedps_host.ranking.model_choice import ModelChoice
from fedps_host.ranking.page import Page
from fedps_host.storage.database import Database
from fedps_host.storage.document import Document
from fedps_host.storage.erasable import scrub
from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Weights


class Imported(NamedTuple):
    added: int
    already_held: int


class Personalizer:
    """For a `folder` of None everything is in memory, as evaluation and simulation need."""

    def __init__(self, folder: Path | None, default_model: Model | None = None) -> None:
        self.database = Database(folder)
        self.history = History(self.database)
        self.profile = Profile(self.database)
        self.settings = Document(self.database, "settings", Settings, Settings())
        self.removed_interests = Document(self.database, "removed_interests", tuple[Words, ...], ())
        self._choice = ModelChoice(self.database, default_model)

    @property
    def model(self) -> Model:
        return self._choice.current().model

    @property
    def weights(self) -> Weights:
        """The weights that rank."""
        return self._choice.current().weights

    def notices(self) -> list[str]:
        """Faults that were worked around, and that the user should hear of."""
        notices = [
            f"A damaged history database was set aside as {copy}."
            for copy in self.database.set_aside_copies()
            if copy.suffix == ".sqlite3"
        ]
        return notices + list(filter(None, [self._choice.current().fault]))

    def rank(self, search: Search, strength: float = 1) -> list[int]:
        """The model's order. `controls.arrangement` adds the user's settings and rules."""
        with self.database.reading():
            model, weights, _ = self._choice.current()
            if len(search.results) < 2 or not self.profile.is_for(model.identity):
                return list(range(len(search.results)))
            example = build_example(Page(search, model.lexicon), self.profile)
        return model.order(weights.values, at_strength(example, strength))

    def example(self, search: Search) -> Example:
        """What the model reads to rank `search`, which needs at least one result."""
        with self.database.reading():
            return build_example(Page(search, self.model.lexicon), self.profile)

    def examples(self, *, since: int = EARLIEST, limit: int | None = None) -> list[Example]:
        """The latest `limit` training examples from `since` (Unix milliseconds), oldest first."""
        self.prepare()
        examples: list[Example] = []
        following = None
        with self.database.reading():
            lexicon = self.model.lexicon
            for _, search in self.history.between(since, newest_first=True):
                if len(examples) == limit:
                    break
                page = Page(search, lexicon)
                if can_teach(page) and not is_about(page, self.removed_interests.get()):
                    examples.append(with_target(build_example(page, self.profile), page, following))
                following = page
        return examples[::-1]

    def prepare(self) -> None:
        """Do now what the next ranking would otherwise have to do, or do without."""
        self.forget_expired()
        if not self.profile.is_for(self.model.identity):
            with self.database.writing():
                self._fit_profile()
        with self.database.reading():
            self.profile.vectors()

    def record(self, search: Search) -> None:
        """Store and learn from a search, or from a later state of the one with its id."""
        with self.database.writing():
            model = self._fit_profile()
            old = self.history.find(search.id) if search.id else None
            if old is None:
                stored = self.history.add(_complete(search, os.urandom(16).hex()))
            elif (merged := _merge(old.search, search)) != old.search:
                self._unlearn(old, model)
                stored = self.history.update(old, merged)
            else:
                return
            self._learn(stored, model)

    def import_searches(
        self, searches: Iterable[Search], admit: Callable[[Search], Search | None] | None = None
    ) -> Imported:
        """Add all that are not held yet or, on any error, none.

        `admit` says what to keep of each new search, if anything.
        """
        added = held = 0
        occurrences: Counter[bytes] = Counter()
        with self.database.writing():
            model = self._fit_profile()
            for search in searches:
                # Naming a search by its content lets a second import of the file skip it.
                digest = hashlib.blake2b(msgspec.json.encode(search), digest_size=14).digest()
                occurrences[digest] += 1
                search_id = search.id or f"{digest.hex()}-{occurrences[digest]}"
                if self.history.find(search_id):
                    held += 1
                elif kept := admit(search) if admit else search:
                    self._learn(self.history.add(_complete(kept, search_id)), model)
                    added += 1
        return Imported(added, held)

    def forget(self, numbers: Iterable[int]) -> int:
        """Remove these searches from the history, the profile and the disk."""
        with self.forgetting():
            return self.redact(dict.fromkeys(numbers))

    def forget_all(self) -> int:
        with self.forgetting():
            forgotten = self.history.count()
            self.history.clear()
            self.profile.clear()
            self.removed_interests.set(())
            DecoyStore(self.database).clear()
        return forgotten

    def forget_expired(self) -> int:
        if (keep_from := self.settings.get().keep_from()) is None:
            return 0
        old_decoys = self.database.value("SELECT 1 FROM decoy_sets WHERE time < ?", keep_from)
        if not (old_decoys or self.history.numbers(until=keep_from)):
            return 0
        with self.forgetting():
            DecoyStore(self.database).forget(lambda _query, time, _engine: time < keep_from)
            return self.redact(dict.fromkeys(self.history.numbers(until=keep_from)))

    @contextmanager
    def forgetting(self) -> Iterator[None]:
        """A transaction after which no copy of what it erased is left on disk."""
        with self.database.writing():
            yield
        scrub(self.database)

    def redact(self, remains: Mapping[int, Search | None]) -> int:
        """Within `forgetting`, cut searches down to what is to remain, and count those removed."""
        model = self._fit_profile()
        removed: Counter[str] = Counter()
        for stored in filter(None, map(self.history.get, remains)):
            self._unlearn(stored, model)
            if remainder := remains[stored.number]:
                self._learn(self.history.update(stored, remainder), model)
            else:
                self.history.remove(stored.number)
                removed[plain(stored.search.query)] += 1
        if remains:  # A word2vec start mixes all searches, so none can be taken out of it.
            self.profile.start_from(np.zeros(0, START_OFFSET))
            DecoyStore(self.database).forget(lambda query, _time, _engine: plain(query) in removed)
        return removed.total()

    def relearn(self, numbers: Iterable[int]) -> None:
        """Bring these searches' part of the profile in line with the removed interests."""
        with self.database.writing():
            model = self._fit_profile()
            for stored in filter(None, map(self.history.get, numbers)):
                self._unlearn(stored, model)
                self._learn(stored, model)

    def adopt(self, weights: Weights | None) -> None:
        """Make every host rank with `weights`, or with the starter weights for None."""
        with self.database.writing():
            self._choice.choose_weights(weights)

    def switch_model(self, folder: Path | None) -> None:
        """Move to another model folder, or to the shipped one for None, with its own weights."""
        with self.database.writing():
            self._choice.choose_folder(folder)
            self._fit_profile()

    def _learn(self, stored: Stored, model: Model) -> None:
        page = Page(stored.search, model.lexicon)
        if not is_about(page, self.removed_interests.get()):
            self.profile.learn(stored.number, page)

    def _unlearn(self, stored: Stored, model: Model) -> None:
        self.profile.unlearn(stored.number, Page(stored.search, model.lexicon))

    def _fit_profile(self) -> Model:
        """Rebuild the profile if it was made with other word vectors than the model's."""
        model = self.model
        if not self.profile.is_for(model.identity):
            self.profile.restart_for(model.identity)
            for stored in self.history.between():
                self._learn(stored, model)
        return model


def _complete(search: Search, search_id: str) -> Search:
    return replace(search, id=search.id or search_id, time=search.time or datetime.now(UTC))


def _merge(old: Search, new: Search) -> Search:
    """Two tabs can show one search, so neither's clicks nor appended results may be lost."""
    if old.query != new.query:
        raise FedpsError(f"Search {old.id} is already stored with another query.")
    latest = new if len(new.results) >= len(old.results) else old
    clicks = list(dict.fromkeys([*(old.clicks or []), *(new.clicks or [])]))
    return replace(latest, time=old.time, clicks=clicks or latest.clicks, teams=old.teams)
