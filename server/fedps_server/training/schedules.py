"""The three schedules: who forms a cohort, when, and on which data."""

import math
import random
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

import msgspec

from fedps_protocol.accountant import DAY
from fedps_protocol.cohort import SMALLEST_SHARING_COHORT
from fedps_protocol.messages import Terms
from fedps_server.settings import Training
from fedps_server.training import recipe


class Progress(msgspec.Struct):
    """Where a schedule stands. It is stored with every step."""

    schedule: str = ""
    turn: int = 0
    """Numbers every round that this server ever opened."""
    round: int = 1
    round_opened: float | None = None
    finished: float | None = None
    restart: bool = False
    """Whether the next step trains from the starting weights instead of the latest."""
    waiting_since: float | None = None


class Online:
    """Clients with enough new data apply, and a step runs as soon as K of them are ready."""

    def __init__(self, training: Training, progress: Progress, served: Iterable[int]) -> None:
        self.training, self.progress = training, progress
        self.population: set[int] = set()
        self._noise = recipe.noise_multiplier(training)
        self._served = set(served)
        self._awaited: set[int] = set()

    @property
    def holds_release(self) -> bool:
        return False

    def enrol(self, clients: Iterable[int]) -> None:
        newcomers = set(clients) - self.population
        self.population |= newcomers
        self._awaited |= newcomers - self._served

    def remove(self, clients: Collection[int]) -> None:
        self.population.difference_update(clients)
        self._awaited.difference_update(clients)

    def admits(self, client: int) -> bool:
        return client in self.population

    def terms(self, client: int) -> Terms | None:
        return self._terms(uploads=1, in_round=False)

    def decline(self, client: int) -> None:
        """Stop waiting for a client that cannot take part now. It may still apply later."""

    def advance(self, now: float) -> None:
        """Let time pass."""

    def pick(self, ready: Collection[int], now: float, rng: random.Random) -> list[int]:
        """The next step's members in ring order, or none. `ready` lists the longest wait first."""
        if not ready:
            return []
        if self.progress.waiting_since is None:
            self.progress.waiting_since = now
        if len(ready) < self._needed(now):
            return []
        size = min(len(ready), recipe.cohort_size(self.training, len(self.population)))
        return rng.sample(self._candidates(list(ready), size), size)

    def record(self, had_turn: Collection[int], *, applied: bool, now: float) -> None:
        self.progress.waiting_since = None
        if applied:
            self.progress.restart = False

    def activity(self, ready: int, now: float) -> str:
        if not self.population:
            return "No client has joined yet"
        return f"{ready} of {self._needed(now)} clients ready"

    def _terms(self, *, uploads: int, in_round: bool) -> Terms:
        training = self.training
        return Terms(recipe.data(training), training.min_examples, self._noise, uploads, in_round)

    def _candidates(self, ready: list[int], size: int) -> list[int]:
        return ready[:size]

    def _wanted(self) -> int:
        return recipe.cohort_size(self.training, len(self.population))

    def _needed(self, now: float) -> int:
        """K at first; over the second half of the patience, ever fewer."""
        wanted, since = self._wanted(), self.progress.waiting_since
        least = min(wanted, SMALLEST_SHARING_COHORT, max(1, math.ceil(len(self.population) / 2)))
        waited = 0 if since is None else (now - since) / (self.training.patience_days * DAY)
        return math.ceil(wanted - (wanted - least) * min(max(2 * waited - 1, 0), 1))


class Rounds(Online):
    """R rounds, in each of which every client has one turn, K clients at a time."""

    def admits(self, client: int) -> bool:
        running = self.progress.finished is None
        return running and client in self.population and client not in self._served

    def terms(self, client: int) -> Terms | None:
        if not self.admits(client):
            return None
        # All rounds are budgeted at the first. Later, a client that paid for an abandoned
        # step may still use what it has left.
        uploads = recipe.rounds(self.training) if self.progress.round == 1 else 1
        return self._terms(uploads=uploads, in_round=client in self._awaited)

    def decline(self, client: int) -> None:
        self._awaited.discard(client)

    def advance(self, now: float) -> None:
        opened = self.progress.round_opened
        if opened is None or self.progress.finished is not None:
            return
        if self._awaited and now < opened + self.training.round_days * DAY:
            return
        if self.progress.round < recipe.rounds(self.training):
            self._open_round(self.progress.round + 1, now)
        else:
            self.progress.finished = now

    def pick(self, ready: Collection[int], now: float, rng: random.Random) -> list[int]:
        self._awaited.update(ready)
        return super().pick(ready, now, rng)

    def record(self, had_turn: Collection[int], *, applied: bool, now: float) -> None:
        super().record(had_turn, applied=applied, now=now)
        self._served.update(had_turn)
        self._awaited.difference_update(had_turn)
        if self.progress.round_opened is None:
            self.progress.round_opened = now

    def activity(self, ready: int, now: float) -> str:
        rounds = recipe.rounds(self.training)
        if self.progress.finished is not None:
            return f"Training is finished: round {rounds} was the last"
        return f"Round {self.progress.round} of {rounds}: {super().activity(ready, now)}"

    def _candidates(self, ready: list[int], size: int) -> list[int]:
        return ready

    def _wanted(self) -> int:
        """A round's last step takes whoever is left."""
        if self.progress.round_opened is None:
            return super()._wanted()
        return max(1, min(super()._wanted(), len(self._awaited)))

    def _open_round(self, number: int, opened: float | None) -> None:
        progress = self.progress
        progress.turn, progress.round, progress.round_opened = progress.turn + 1, number, opened
        progress.finished = progress.waiting_since = None
        self._served, self._awaited = set(), set(self.population)


class Periodic(Rounds):
    """The model stays fixed for a period, then is retrained or updated, and released once."""

    @property
    def holds_release(self) -> bool:
        return self.progress.finished is None

    def advance(self, now: float) -> None:
        super().advance(now)
        if (due := self._next_period()) is not None and now >= due:
            self._open_round(1, None)
            self.progress.restart = not recipe.updates_only(self.training)

    def activity(self, ready: int, now: float) -> str:
        if (due := self._next_period()) is None:
            return super().activity(ready, now)
        return f"The model is fixed until {datetime.fromtimestamp(due, UTC):%Y-%m-%d %H:%M} UTC"

    def _next_period(self) -> float | None:
        finished = self.progress.finished
        return None if finished is None else finished + recipe.period_days(self.training) * DAY


Schedule = Online | Rounds | Periodic


def make_schedule(
    training: Training, progress: Progress | None = None, served: Iterable[int] = ()
) -> Schedule:
    """Resume from `progress`, unless it belongs to another schedule or number of rounds."""
    name = f"{training.schedule} {recipe.data(training)} {recipe.rounds(training)}"
    if progress is None or progress.schedule != name:
        progress, served = Progress(name, turn=progress.turn + 1 if progress else 0), ()
    kind = {"online": Online, "rounds": Rounds, "periodic": Periodic}[training.schedule]
    return kind(training, progress, served)
