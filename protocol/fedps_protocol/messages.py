"""Every message between a host and a server. docs/sync-protocol.md gives their order."""

import hashlib
import re
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta

from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Group

PROTOCOL_VERSION = 1
LARGEST_COHORT = 1000
FEWEST_NEIGHBOURS = 8
PART_BYTES = 256 * 1024
"""Files are downloaded in parts of this size."""

Secret = Annotated[bytes, Meta(min_length=32, max_length=32)]
StepId = Annotated[bytes, Meta(min_length=16, max_length=16)]
SealedShares = Annotated[bytes, Meta(min_length=80, max_length=80)]
Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Text = Annotated[str, Meta(max_length=500)]
Position = Annotated[int, Meta(ge=0, lt=LARGEST_COHORT)]
Version = Annotated[int, Meta(ge=0, lt=2**53)]
Seconds = Annotated[float, Meta(ge=0, le=7 * 86400)]
CohortSize = Annotated[int, Meta(ge=1, le=LARGEST_COHORT)]
Neighbours = Annotated[int, Meta(ge=FEWEST_NEIGHBOURS, le=LARGEST_COHORT, multiple_of=2)]
NoiseMultiplier = Annotated[float, Meta(ge=0, le=50)]
Epochs = Annotated[int, Meta(ge=1, le=20)]
Count = Annotated[int, Meta(ge=1, le=1000)]
Positive = Annotated[float, Meta(ge=1e-6, le=1000)]
Data = Literal["new", "all"]


class File(msgspec.Struct, frozen=True):
    sha256: Digest
    size: Annotated[int, Meta(ge=1, le=512 * 2**20)]


class Release(msgspec.Struct, frozen=True):
    """The weights that clients should rank with, and the model they belong to."""

    identity: Digest
    model_files: dict[str, File]
    version: Version
    weights: File
    withdrawn: list[tuple[Version, Version]]
    """Inclusive ranges of versions that were rolled back."""


class Terms(msgspec.Struct, frozen=True):
    """What applying for a step would take and cost."""

    data: Data
    min_examples: Count
    noise_multiplier: NoiseMultiplier
    uploads: Count
    """How many uploads the client's budget must still cover for it to apply."""
    in_round: bool
    """Whether a round is waiting for this client, which should then apply or decline."""


class Step(msgspec.Struct, frozen=True):
    """All that the members of a step must agree on. Their masks cancel only if they do."""

    id: StepId
    identity: Digest
    weights_sha256: Digest
    cohort: CohortSize
    neighbours: Neighbours
    groups: Annotated[tuple[Group, ...], Meta(min_length=1, max_length=4)]
    data: Data
    epochs: Epochs
    batch_size: Count
    learning_rate: Positive
    example_cap: Count
    clip: Positive
    noise_multiplier: NoiseMultiplier
    deadline_seconds: Seconds

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(msgspec.msgpack.encode(self)).digest()


class Message(msgspec.Struct, frozen=True, tag=True):
    pass


class Hello(Message, frozen=True):
    """Opens a check-in. This and `Refusal` keep their fields in every protocol version."""

    protocol: int
    software: Text
    credential: Secret
    invitation: Text | None = None


class Refusal(Message, frozen=True):
    code: Text
    message: Text


class Offer(Message, frozen=True):
    software: Text
    client: Version
    release: Release
    terms: Terms | None
    activity: Text
    check_in_seconds: Seconds


class Apply(Message, frozen=True):
    identity: Digest
    wait_seconds: Seconds


class Decline(Message, frozen=True):
    reason: Literal["not_now", "model_mismatch"]


class Leave(Message, frozen=True):
    pass


class Plan(Message, frozen=True):
    step: Step
    position: Position
    weights: bytes


class Keys(Message, frozen=True):
    step: StepId
    sealing: Secret
    masking: Secret


class Roster(Message, frozen=True):
    keys: dict[Position, Keys]


class Shares(Message, frozen=True):
    step: StepId
    sealed_for: dict[Position, SealedShares]


class Delivery(Message, frozen=True):
    sealed_by: dict[Position, SealedShares]


class Upload(Message, frozen=True):
    step: StepId
    masked: bytes


class Survivors(Message, frozen=True):
    positions: frozenset[Position]


class Reveal(Message, frozen=True):
    """For each peer, a share of its seed if it survived and of its masking key if not."""

    step: StepId
    shares: dict[Position, Secret]


class Outcome(Message, frozen=True):
    """Ends an application, a step, a `Decline` or a `Leave`."""

    applied: bool
    message: Text


StepReply = Keys | Shares | Upload | Reveal
ClientMessage = Hello | Apply | Decline | Leave | StepReply
ServerMessage = Offer | Plan | Roster | Delivery | Survivors | Outcome | Refusal

_Decoded = TypeVar("_Decoded")
_FROM_CLIENT: msgspec.msgpack.Decoder[ClientMessage] = msgspec.msgpack.Decoder(ClientMessage)
_FROM_SERVER: msgspec.msgpack.Decoder[ServerMessage] = msgspec.msgpack.Decoder(ServerMessage)


def encode(message: Message) -> bytes:
    return msgspec.msgpack.encode(message)


def decode_from_client(data: bytes | str) -> ClientMessage:
    return _decode(_FROM_CLIENT, data)


def decode_from_server(data: bytes | str) -> ServerMessage:
    return _decode(_FROM_SERVER, data)


def _decode(decoder: "msgspec.msgpack.Decoder[_Decoded]", data: bytes | str) -> _Decoded:
    if isinstance(data, str):
        raise violation("messages must be binary, not text")
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise violation(f"malformed message ({error!s:.200})") from error


def violation(problem: str) -> FedpsError:
    return FedpsError(f"The sync protocol was broken: {problem}.", code="bad_message")


def upgrade_advice(*, client: str, server: str) -> str:
    """Who must act when a client cannot run a server's model, given each one's fedps version."""
    numbers = [[int(part) for part in re.findall(r"[0-9]{1,9}", side)] for side in (client, server)]
    if numbers[0] < numbers[1]:
        return f"The client must upgrade fedps from {client} to {server}."
    return f"The server's operator must upgrade to a model made by fedps {client}."
