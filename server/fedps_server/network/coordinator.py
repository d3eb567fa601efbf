"""Holds the waiting room, and does what the schedule says: steps, then releases."""

import asyncio
import copy
import logging
import os
import random
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from fedps_protocol.messages import Hello, Outcome, Refusal, Release, Step
from fedps_protocol.weights import Layout
from fedps_server.logs import log
from fedps_server.metrics import Metrics
from fedps_server.network.step_runner import Seat, StepRunner
from fedps_server.settings import Settings
from fedps_server.storage import enrolment, steps, versions
from fedps_server.storage.database import Database
from fedps_server.training import recipe
from fedps_server.training.schedules import Progress, make_schedule

_TICK_SECONDS = 1.0
_PROMPT_RELEASE_POPULATION = 100
_Result = TypeVar("_Result")


class Coordinator:
    def __init__(self, database: Database, settings: Settings, metrics: Metrics) -> None:
        self.settings, self.metrics, self._database = settings, metrics, database
        self._storage = ThreadPoolExecutor(1, "storage")
        self._worker = ThreadPoolExecutor(1, "sums")
        progress = database.get("progress", Progress)
        served = steps.served(database, progress.turn) if progress else []
        self.schedule = make_schedule(settings.training, progress, served)
        self.schedule.enrol(enrolment.enrolled(database))
        self.release = versions.current_release(database)
        self._data_version = database.scalar("PRAGMA data_version")
        self._saved: tuple[Progress, str] | None = None
        self._room: dict[int, Seat] = {}
        self._in_step: dict[int, Seat] = {}
        self._wake = asyncio.Event()
        self._rng = random.SystemRandom()
        metrics.ready.set_function(lambda: len(self._room))
        metrics.enrolled.set_function(lambda: len(self.schedule.population))
        metrics.version.set_function(lambda: self.release.version)

    @property
    def activity(self) -> str:
        if self._in_step:
            return f"A step is running with {len(self._in_step)} of the clients"
        return self.schedule.activity(len(self._room), time.time())

    async def stored(self, job: Callable[[Database], _Result]) -> _Result:
        """Use the database, off the event loop."""
        return await asyncio.get_running_loop().run_in_executor(self._storage, job, self._database)

    async def authenticate(self, hello: Hello) -> int:
        def look_up(database: Database) -> tuple[int, int]:
            client = enrolment.authenticate(
                database, hello.credential, hello.invitation, time.time()
            )
            return client, database.scalar("PRAGMA data_version")

        client, data_version = await self.stored(look_up)
        if data_version != self._data_version:
            await self._notice_commands()
        else:
            self.schedule.enrol([client])
        return client

    def seat(self, seat: Seat) -> None:
        """Put a client in the waiting room, where it can hold one place."""
        if seat.client in self._in_step or not self.schedule.admits(seat.client):
            seat.end(Outcome(False, self.activity))
            return
        if earlier := self._room.get(seat.client):
            earlier.end(Outcome(False, "This client applied again on another connection"))
        self._room[seat.client] = seat
        self._wake.set()

    def unseat(self, seat: Seat) -> None:
        if self._room.get(seat.client) is seat:
            del self._room[seat.client]

    async def leave(self, client: int) -> None:
        await self.stored(lambda database: enrolment.revoke(database, client, time.time()))
        self._remove({client})
        log("client left", client=client)

    async def run(self) -> None:
        last_tick = -_TICK_SECONDS
        while True:
            self._wake.clear()
            try:
                if time.monotonic() - last_tick >= _TICK_SECONDS:
                    last_tick = time.monotonic()
                    await self._notice_commands()
                    await self._advance()
                    await self._save_activity()
                if members := self.schedule.pick(self._room, time.time(), self._rng):
                    await self._run_step(members)
                    continue
            except sqlite3.OperationalError as error:
                log("cannot write to the database", level=logging.ERROR, error=str(error))
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK_SECONDS):
                    await self._wake.wait()

    def close(self) -> None:
        self._worker.shutdown()
        self._storage.shutdown()

    async def _run_step(self, members: list[int]) -> None:
        self._in_step = {client: self._room.pop(client) for client in members}
        seats, ending = list(self._in_step.values()), Outcome(False, "The step was not stored.")
        for seat in seats:
            seat.picked = True
        try:
            activity, began = self.activity, time.monotonic()
            step, layout, weights, after = await self.stored(lambda d: self._plan(d, activity))
            self._saved = None
            runner = StepRunner(step, layout, seats, self._worker)
            result = await runner.run(weights, self.settings.training)
            now = time.time()
            self.schedule.record(result.had_turn, applied=result.outcome == "applied", now=now)
            progress = copy.copy(self.schedule.progress)
            version = await self.stored(
                lambda d: steps.commit_step(d, result, after=after, progress=progress, now=now)
            )
            ending = Outcome(version is not None, result.detail or f"It made version {version}.")
            self.metrics.steps.labels(result.outcome).inc()
            self.metrics.step_seconds.observe(time.monotonic() - began)
            log(
                f"step {result.outcome}",
                version=version,
                cohort=step.cohort,
                uploads=len(result.uploaders),
                detail=result.detail,
            )
            self._in_step = {}
            await self._advance()
            await self._save_activity()
        finally:
            self._in_step = {}
            for seat in seats:
                seat.end(ending)

    def _plan(self, database: Database, activity: str) -> tuple[Step, Layout, bytes, int]:
        database.put("activity", activity)
        latest = versions.latest(database)
        base = versions.start(database) if self.schedule.progress.restart else latest
        layout = versions.layout(database, base.identity)
        weights = versions.read_file(database, base.sha256)
        step = recipe.plan_step(
            self.settings.training,
            layout,
            step_id=os.urandom(16),
            identity=base.identity,
            weights=weights,
            population=len(self.schedule.population),
            cohort=len(self._in_step),
        )
        return step, layout, weights, latest.version

    async def _advance(self) -> None:
        schedule, now = self.schedule, time.time()
        if not schedule.holds_release:
            await self._release(self._release_interval(), now)
        schedule.advance(now)
        if schedule.progress.finished is not None:
            await self._release(0, now)
            for seat in self._room.values():
                seat.end(Outcome(False, schedule.activity(0, now)))
            self._room.clear()

    async def _release(self, interval: float, now: float) -> None:
        def release(database: Database) -> Release | None:
            version = versions.release_if_due(database, interval, now)
            return None if version is None else versions.current_release(database)

        if released := await self.stored(release):
            self.release = released
            log("released", version=released.version)

    def _release_interval(self) -> float:
        if (minutes := self.settings.model.release_minutes) is not None:
            return 60 * minutes
        return 0 if len(self.schedule.population) <= _PROMPT_RELEASE_POPULATION else 6 * 3600

    async def _save_activity(self) -> None:
        """Leave the schedule's state where `fedps-server status` and a restart will find it."""
        current = copy.copy(self.schedule.progress), self.activity

        def save(database: Database) -> None:
            with database.transaction():
                database.put("progress", current[0])
                database.put("activity", current[1])

        if current != self._saved:
            await self.stored(save)
            self._saved = current

    async def _notice_commands(self) -> None:
        """Pick up revocations and rollbacks, which other processes write."""

        def read(database: Database) -> tuple[int, set[int], Release] | None:
            if (data_version := database.scalar("PRAGMA data_version")) == self._data_version:
                return None
            return data_version, enrolment.enrolled(database), versions.current_release(database)

        if changes := await self.stored(read):
            self._data_version, enrolled, self.release = changes
            self._remove(self.schedule.population - enrolled)
            self.schedule.enrol(enrolled)

    def _remove(self, clients: set[int]) -> None:
        self.schedule.remove(clients)
        for client in clients & self._room.keys():
            self._room.pop(client).end(Refusal("revoked", "This membership has ended."))
