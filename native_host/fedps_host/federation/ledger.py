"""The client's own record of every upload. Neither forgetting nor leaving touches it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import time
from typing import Literal

import msgspec

from fedps_host.federation import files
from fedps_protocol import accountant
from fedps_protocol.cohort import noise_sharers
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Step

LEDGER_FILE = "ledger.json"
_WINDOW = accountant.WINDOW_DAYS * accountant.DAY
_PACE = 0.8


class Entry(msgspec.Struct):
    time: float
    server: str
    step: str
    cohort: int
    groups: tuple[str, ...]
    upload_bytes: int
    noise_multiplier: float
    outcome: Literal["unknown", "applied", "not_applied"] = "unknown"

    @property
    def cost(self) -> float:
        return accountant.upload_cost(self.noise_multiplier)


class Ledger(files.Stored):
    entries: list[Entry] = msgspec.field(default_factory=list)

    def epsilon(self, now: float) -> float:
        return accountant.epsilon(sum(entry.cost for entry in self._current(now)))

    def epsilon_if_peers_faked(self, now: float) -> float:
        """The guarantee that this client's own share of the noise gives alone."""
        costs = (entry.cost * noise_sharers(entry.cohort) for entry in self._current(now))
        return accountant.epsilon(sum(costs))

    def affords(self, noise_multiplier: float, uploads: int, budget: float, now: float) -> bool:
        spent = sum(entry.cost for entry in self._current(now))
        return (
            accountant.epsilon(spent + uploads * accountant.upload_cost(noise_multiplier)) <= budget
        )

    def is_rested(self, budget: float, now: float) -> bool:
        """Whether the last upload has had its share of the window, so that the budget lasts."""
        if not self.entries or self.entries[-1].outcome != "applied":
            return True
        last = self.entries[-1]
        if not last.noise_multiplier:
            return True
        return now >= last.time + _PACE * _WINDOW * last.cost / accountant.affordable_cost(budget)

    def charge(
        self, step: Step, *, server: str, upload_bytes: int, budget: float, now: float
    ) -> None:
        if not self.affords(step.noise_multiplier, 1, budget, now):
            raise FedpsError(
                f"The step would take this client past its privacy budget of ε = {budget:g}.",
                code="over_budget",
            )
        # A clock that was set back must not make the entry expire early.
        stamp = max([now, *(entry.time for entry in self.entries)])
        self.entries.append(
            Entry(
                stamp,
                server,
                step.id.hex(),
                step.cohort,
                step.groups,
                upload_bytes,
                step.noise_multiplier,
            )
        )

    def settle(self, step: Step, *, applied: bool) -> None:
        """Note how a step ended. Its cost stands either way."""
        for entry in self.entries:
            if entry.step == step.id.hex():
                entry.outcome = "applied" if applied else "not_applied"

    def _current(self, now: float) -> list[Entry]:
        return [entry for entry in self.entries if entry.time > now - _WINDOW]


def read_ledger(folder: Path) -> Ledger:
    remedy = "Nothing is uploaded until it is restored, or removed once it is 90 days old."
    return files.read(folder / LEDGER_FILE, Ledger, remedy=remedy) or Ledger()


@contextmanager
def editing_ledger(folder: Path) -> Iterator[Ledger]:
    with files.lock(folder, "ledger"):
        ledger = read_ledger(folder)
        yield ledger
        files.write(folder / LEDGER_FILE, ledger)


def epsilon_spent(folder: Path) -> float:
    return read_ledger(folder).epsilon(time())
