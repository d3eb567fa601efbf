"""Invitations and clients. Codes and credentials are stored only as hashes."""

import hashlib
import secrets

import msgspec

from fedps_protocol.errors import FedpsError
from fedps_server.storage.database import Database


class Client(msgspec.Struct):
    id: int
    label: str
    joined: float
    revoked: float | None
    steps: int
    spoiled_steps: int
    """Steps that it uploaded to and that were rejected or rolled back, or that it left."""


def invite(database: Database, *, uses: int, expires: float, label: str = "") -> str:
    code = secrets.token_hex(16)
    database.execute(
        "INSERT INTO invitations VALUES (NULL, ?, ?, ?, ?)", _code_hash(code), label, uses, expires
    )
    return code


def cancel_invitation(database: Database, code: str) -> None:
    statement = "UPDATE invitations SET uses_left = 0 WHERE code_hash = ?"
    if not database.execute(statement, _code_hash(code)).rowcount:
        raise FedpsError("There is no such invitation.", code="bad_invitation")


def authenticate(database: Database, credential: bytes, invitation: str | None, now: float) -> int:
    """The client that holds `credential`, enrolled first if it is new and has an invitation."""
    digest = hashlib.sha256(credential).digest()
    statement = "SELECT id, revoked FROM clients WHERE credential_hash = ?"
    for client, revoked in database.execute(statement, digest).fetchall():
        if revoked is not None:
            raise FedpsError(
                "This membership has ended. Ask the server's operator for a new invitation.",
                code="revoked",
            )
        return int(client)
    if invitation is None:
        raise FedpsError(
            "The server does not know this client. Ask its operator for an invitation, and join "
            "with it.",
            code="unauthenticated",
        )
    with database.transaction():
        used = database.scalar(
            "UPDATE invitations SET uses_left = uses_left - 1"
            " WHERE code_hash = ? AND uses_left > 0 AND expires > ? RETURNING id",
            _code_hash(invitation),
            now,
        )
        if used is None:
            raise FedpsError(
                "The invitation is mistyped, used up or expired. Ask the operator for a new one.",
                code="bad_invitation",
            )
        statement = "INSERT INTO clients VALUES (NULL, ?, ?, ?, NULL) RETURNING id"
        return int(database.scalar(statement, digest, used, now))


def revoke(database: Database, client: int, now: float) -> None:
    statement = "UPDATE clients SET revoked = coalesce(revoked, ?) WHERE id = ?"
    if not database.execute(statement, now, client).rowcount:
        raise FedpsError(f"There is no client {client}; `fedps-server clients` lists them.")


def enrolled(database: Database) -> set[int]:
    return {row[0] for row in database.execute("SELECT id FROM clients WHERE revoked IS NULL")}


def clients(database: Database) -> list[Client]:
    """Every client, those in the most spoiled steps first."""
    return database.records(
        Client,
        """
        SELECT clients.id, label, joined, revoked,
            coalesce(steps, 0) AS steps, coalesce(spoiled, 0) AS spoiled_steps
        FROM clients JOIN invitations ON invitations.id = invitation
        LEFT JOIN (
            SELECT client, count(*) AS steps,
                sum(CASE outcome WHEN 'abandoned' THEN had_turn AND NOT uploaded
                    ELSE uploaded AND (outcome = 'rejected' OR withdrawn) END) AS spoiled
            FROM members JOIN steps ON number = step LEFT JOIN versions USING (version)
            GROUP BY client
        ) ON client = clients.id
        ORDER BY spoiled_steps DESC, steps, clients.id
        """,
    )


def _code_hash(code: str) -> bytes:
    return hashlib.sha256(code.strip().lower().encode()).digest()
