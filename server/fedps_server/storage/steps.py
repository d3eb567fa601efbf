"""The record of every step and of who was in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from fedps_protocol.contribution import Totals
from fedps_protocol.messages import Step
from fedps_protocol.weights import Floats
from fedps_server.storage import versions
from fedps_server.storage.database import Database
from fedps_server.training.schedules import Progress

StepOutcome = Literal["applied", "abandoned", "rejected", "discarded"]


@dataclass
class StepResult:
    step: Step
    members: Sequence[int]
    uploaders: set[int] = field(default_factory=set)
    dropped: set[int] = field(default_factory=set)
    outcome: StepOutcome = "abandoned"
    detail: str = ""
    totals: Totals | None = None
    values: Floats | None = None

    @property
    def had_turn(self) -> set[int]:
        """Members that a step failed before they paid for it keep their turn in the round."""
        return self.uploaders | self.dropped


class StepRecord(msgspec.Struct):
    number: int
    ended: float
    groups: str
    cohort: int
    uploads: int
    outcome: StepOutcome
    detail: str
    version: int | None
    quality: float | None
    quality_noise: float | None


def commit_step(
    database: Database, result: StepResult, *, after: int, progress: Progress, now: float
) -> int | None:
    """Store a step, its version and the schedule's progress, all or nothing.

    `after` is the version that was latest when the step began. Returns the new one.
    """
    step, version = result.step, None
    with database.transaction():
        if result.values is not None and result.totals is not None:
            if versions.latest(database).version == after:
                version = versions.add_version(database, step.identity, result.values, now)
            else:
                result.outcome = "discarded"
                result.detail = "The step was discarded: the model was rolled back meanwhile."
        totals = result.totals if version is not None else None
        number = database.scalar(
            "INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number",
            *(step.id, progress.turn, now, ", ".join(step.groups), step.cohort),
            *(len(result.uploaders), result.outcome, result.detail, version),
            totals and totals.quality / totals.members,
            totals and totals.quality_noise / totals.members,
        )
        had_turn = result.had_turn
        database.connection.executemany(
            "INSERT INTO members VALUES (?, ?, ?, ?)",
            [(number, c, c in result.uploaders, c in had_turn) for c in result.members],
        )
        database.put("progress", progress)
    return version


def served(database: Database, turn: int) -> list[int]:
    statement = "SELECT client FROM members JOIN steps ON number = step WHERE turn = ? AND had_turn"
    return [row[0] for row in database.execute(statement + " GROUP BY client", turn)]


def recent(database: Database, limit: int) -> list[StepRecord]:
    return database.records(StepRecord, "SELECT * FROM steps ORDER BY number DESC LIMIT ?", limit)


def members(database: Database, number: int) -> dict[int, bool]:
    """Each member of a step, and whether it uploaded."""
    rows = database.execute("SELECT client, uploaded FROM members WHERE step = ?", number)
    return {client: bool(uploaded) for client, uploaded in rows}
