"""Which server the user joined, on what conditions, and how the last sync went."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec

from fedps_host.federation import files
from fedps_host.paths import MEMBERSHIP_FILE
from fedps_protocol.errors import FedpsError

Budget = Annotated[float, msgspec.Meta(ge=0.1, le=100)]


class Membership(files.Stored):
    server: str
    credential: Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
    budget: Budget
    history_from: int | None
    """Searches before this time, in Unix milliseconds, are left out of training."""
    authority: str | None = None
    """A certificate to trust for this server, in PEM form, instead of the system's."""
    client: int | None = None
    new_from: int | None = None
    """Searches from this time on have not been part of an applied step."""
    considered: str | None = None
    """The hash of the last release that was adopted or turned down."""
    last_sync: float | None = None
    next_sync: float = 0
    failures: int = 0
    note: str = ""
    """What the last sync did, or why it failed."""


def read_membership(folder: Path) -> Membership | None:
    remedy = "Run `fedps leave`, then join again."
    return files.read(folder / MEMBERSHIP_FILE, Membership, remedy=remedy)


def require_membership(folder: Path, same_as: Membership | None = None) -> Membership:
    membership = read_membership(folder)
    if membership is None or (same_as and same_as.credential != membership.credential):
        raise FedpsError(
            "This computer has not joined a server. Run `fedps join URL --invite CODE`.",
            code="not_joined",
        )
    return membership


@contextmanager
def editing_membership(folder: Path, same_as: Membership) -> Iterator[Membership]:
    """Raises if the user has left meanwhile, so that an edit never undoes that."""
    with files.lock(folder, "membership"):
        membership = require_membership(folder, same_as)
        yield membership
        files.write(folder / MEMBERSHIP_FILE, membership)
