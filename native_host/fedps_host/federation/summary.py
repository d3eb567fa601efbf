"""What the user is shown about their federation, in the dashboard and on the command line."""

import time
from datetime import UTC, datetime

import msgspec

from fedps_host.federation.ledger import read_ledger
from fedps_host.federation.membership import read_membership
from fedps_host.personalizer import Personalizer
from fedps_protocol.accountant import DEFAULT_EPSILON, WINDOW_DAYS


class Sent(msgspec.Struct):
    time: datetime
    server: str
    bytes: int
    cohort: int
    groups: tuple[str, ...]
    outcome: str


class Summary(msgspec.Struct):
    server: str | None
    client: int | None
    earlier_history: bool
    model_version: int
    epsilon_spent: float
    epsilon_if_peers_faked: float
    epsilon_budget: float
    window_days: int
    last_sync: datetime | None
    failing: bool
    note: str
    uploads: list[Sent]
    """Newest first."""


def summarize(personalizer: Personalizer) -> Summary:
    folder, now = personalizer.database.folder, time.time()
    assert folder is not None
    member, ledger = read_membership(folder), read_ledger(folder)
    return Summary(
        server=member.server if member else None,
        client=member.client if member else None,
        earlier_history=member is not None and member.history_from is None,
        model_version=personalizer.weights.version,
        epsilon_spent=ledger.epsilon(now),
        epsilon_if_peers_faked=ledger.epsilon_if_peers_faked(now),
        epsilon_budget=member.budget if member else DEFAULT_EPSILON,
        window_days=WINDOW_DAYS,
        last_sync=_date(member.last_sync) if member and member.last_sync else None,
        failing=member is not None and member.failures > 0,
        note=member.note if member else "",
        uploads=[
            Sent(_date(e.time), e.server, e.upload_bytes, e.cohort, e.groups, e.outcome)
            for e in reversed(ledger.entries)
        ],
    )


def _date(stamp: float) -> datetime:
    return datetime.fromtimestamp(int(stamp), UTC)
