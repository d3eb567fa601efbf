"""The line that `fedps doctor` prints about the federation."""

from pathlib import Path

from fedps_host.federation.connection import open_session, printable
from fedps_host.federation.ledger import read_ledger
from fedps_host.federation.membership import read_membership


def check_server(folder: Path) -> str:
    """Opens a connection only if the user has joined a server."""
    read_ledger(folder)
    if (membership := read_membership(folder)) is None:
        return "No server joined"
    with open_session(membership) as session:
        offer = session.check_in()
    activity = printable(offer.activity)
    return f"{membership.server} offers model version {offer.release.version}. {activity}"
