"""Ninety days of a federation, which is one privacy budget.

Masks are left out, since they cancel exactly; all else is the code that hosts and servers run.
"""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from fedps_host.federation.ledger import Ledger
from fedps_host.federation.participation import MOST_EXAMPLES, contribute, reason_to_stay_out
from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_protocol.accountant import DAY, WINDOW_DAYS
from fedps_protocol.cohort import Cohort
from fedps_protocol.contribution import privatize, read_totals, step_grid
from fedps_protocol.errors import FedpsError
from fedps_protocol.grid import Residues
from fedps_protocol.messages import Data, Step
from fedps_protocol.weights import Floats, Weights, encode_weights, random_weights
from fedps_server.training import recipe
from fedps_server.training.aggregation import apply_totals
from fedps_server.training.schedules import make_schedule
from fedps_training.federated.cluster import Cluster, open_cluster
from fedps_training.federated.options import Options

_TICKS = 4 * WINDOW_DAYS
_TICK_SECONDS = WINDOW_DAYS * DAY / _TICKS
_CHECK_INS_PER_TICK = 12


@dataclass
class Run:
    values: Floats
    steps: Counter[str] = field(default_factory=Counter)
    """How many steps had each outcome."""
    uploads: int = 0
    groups: tuple[str, ...] = ()
    """The most that any step trained."""
    largest_cohort: int = 0
    most_epsilon: float = 0.0


@dataclass
class _Client:
    examples: Sequence[Example]
    arrivals: list[float]
    """When each example becomes part of the history."""
    known: int = 0
    new_from: int = 0
    ledger: Ledger = field(default_factory=Ledger)

    def data(self, kind: Data) -> Sequence[Example]:
        start = self.new_from if kind == "new" else 0
        return self.examples[max(start, self.known - MOST_EXAMPLES) : self.known]


def train_federated(
    model: Model, examples_by_user: Mapping[str, Sequence[Example]], options: Options
) -> Floats:
    with open_cluster(model, workers=options.workers, scheduler=options.scheduler) as cluster:
        return simulate_federation(model, examples_by_user, options, cluster).values


def simulate_federation(
    model: Model,
    examples_by_user: Mapping[str, Sequence[Example]],
    options: Options,
    cluster: Cluster,
) -> Run:
    federation = _Federation(
        model, [examples_by_user[u] for u in sorted(examples_by_user)], options
    )
    for tick in range(_TICKS):
        federation.live(tick * _TICK_SECONDS, cluster)
    return federation.run


class _Federation:
    def __init__(self, model: Model, histories: list[Sequence[Example]], options: Options) -> None:
        self._model, self._options, self._training = model, options, options.training
        self._layout = model.manifest.layout
        self._rng = random.Random(options.seed)
        self._start = model.starter.values
        if options.random_start:
            self._start = random_weights(self._layout, np.random.default_rng(options.seed))
        self.run = Run(self._start)
        self._clients = [_Client(history, self._arrivals(len(history))) for history in histories]
        self._schedule = make_schedule(self._training)
        self._schedule.enrol(range(len(histories)))

    def _arrivals(self, count: int) -> list[float]:
        """Schedules that take all data find it there. New data comes in over the first 75 days."""
        span = 0 if recipe.data(self._training) == "all" else 75 * DAY
        return sorted(self._rng.uniform(0, span) for _ in range(count))

    def live(self, now: float, cluster: Cluster) -> None:
        schedule, chance = self._schedule, self._options.availability
        online = [number for number in range(len(self._clients)) if self._rng.random() < chance]
        self._rng.shuffle(online)
        for _ in range(_CHECK_INS_PER_TICK):
            schedule.advance(now)
            ready = dict.fromkeys(number for number in online if self._applies(number, now))
            if not (members := schedule.pick(ready, now, self._rng)):
                return
            while members:
                self._step(members, now, cluster)
                for number in members:
                    del ready[number]
                members = schedule.pick(ready, now, self._rng)

    def _applies(self, number: int, now: float) -> bool:
        if (terms := self._schedule.terms(number)) is None:
            return False
        client = self._clients[number]
        while client.known < len(client.arrivals) and client.arrivals[client.known] <= now:
            client.known += 1
        examples, budget = len(client.data(terms.data)), self._training.epsilon
        if reason_to_stay_out(terms, examples, client.ledger, budget=budget, paced=True, now=now):
            self._schedule.decline(number)
            return False
        return True

    def _step(self, members: list[int], now: float, cluster: Cluster) -> None:
        run, layout, identity = self.run, self._layout, self._model.identity
        values = self._start if self._schedule.progress.restart else run.values
        step = recipe.plan_step(
            self._training,
            layout,
            step_id=self._rng.randbytes(16),
            identity=identity,
            weights=encode_weights(Weights(identity, run.steps["applied"], values)),
            population=len(self._clients),
            cohort=len(members),
        )
        staying = [p for p in range(step.cohort) if self._rng.random() >= self._options.dropout]
        if not Cohort.of(step).can_go_on(staying):
            run.steps["abandoned"] += 1
            dropped = set(members) - {members[position] for position in staying}
            self._schedule.record(dropped, applied=False, now=now)
            return
        clients = [self._clients[members[position]] for position in staying]
        grid = step_grid(step, layout)
        total = grid.zeros()
        tasks = [(client.data(step.data), self._rng.getrandbits(64)) for client in clients]
        for upload in cluster.map(_upload, tasks, values, step):
            total += upload
        try:
            totals = read_totals(total, len(clients), step, grid)
            run.values, applied = apply_totals(values, totals, step, layout, self._training), True
        except FedpsError:
            applied = False
        for client in clients:
            budget, size = self._training.epsilon, grid.packed_bytes
            client.ledger.charge(step, server="", upload_bytes=size, budget=budget, now=now)
            client.ledger.settle(step, applied=applied)
            client.new_from = client.known if applied else client.new_from
            if math.isfinite(budget):
                run.most_epsilon = max(run.most_epsilon, client.ledger.epsilon(now))
        self._schedule.record(members, applied=applied, now=now)
        run.steps["applied" if applied else "rejected"] += 1
        run.uploads += len(clients)
        run.groups = max(run.groups, step.groups, key=len)
        run.largest_cohort = max(run.largest_cohort, step.cohort)


def _upload(
    model: Model, task: tuple[Sequence[Example], int], values: Floats, step: Step
) -> Residues:
    examples, seed = task
    rng = np.random.default_rng(seed)
    contribution = contribute(model, values, examples, step, rng)
    return privatize(contribution, step, step_grid(step, model.manifest.layout), rng.bytes)
