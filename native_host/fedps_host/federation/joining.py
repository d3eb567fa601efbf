"""Joining and leaving a server."""

import os
import time
from contextlib import suppress
from pathlib import Path

from fedps_host.federation import files
from fedps_host.federation.connection import open_session, server_address
from fedps_host.federation.membership import Membership, read_membership
from fedps_host.paths import MEMBERSHIP_FILE
from fedps_protocol.accountant import DEFAULT_EPSILON
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Leave, Outcome


def join(
    folder: Path,
    address: str,
    invitation: str | None,
    *,
    earlier_history: bool,
    budget: float = DEFAULT_EPSILON,
    authority: str | None = None,
) -> Membership:
    server = server_address(address)
    if invitation is not None and not (invitation.isascii() and len(invitation) <= 200):
        raise FedpsError("That is not an invitation code.", code="bad_invitation")
    if not 0.1 <= budget <= 100:
        raise FedpsError(f"The privacy budget must be between 0.1 and 100, not {budget:g}.")
    with files.lock(folder, "membership"):
        if current := read_membership(folder):
            raise FedpsError(
                f"This computer has already joined {current.server}. Leave it first.",
                code="already_joined",
            )
        history_from = None if earlier_history else round(1000 * time.time())
        membership = Membership(server, os.urandom(32), budget, history_from, authority)
        with open_session(membership) as session:
            membership.client = session.check_in(invitation).client
        files.write(folder / MEMBERSHIP_FILE, membership)
    return membership


def leave(folder: Path) -> bool:
    """Stop syncing, whether or not the server can be told. Returns whether there was one."""
    path, membership = folder / MEMBERSHIP_FILE, None
    if not path.exists():
        return False
    with files.lock(folder, "membership"):
        with suppress(FedpsError):
            membership = read_membership(folder)
        path.unlink(missing_ok=True)
    if membership:
        with suppress(FedpsError), open_session(membership) as session:
            session.check_in()
            session.ask(Leave(), Outcome)
    return True
