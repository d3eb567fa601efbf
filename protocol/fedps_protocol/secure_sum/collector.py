"""The server's side of the secure sum. It holds one running total, never the uploads."""

from itertools import islice

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from fedps_protocol.cohort import Cohort, fewest_survivors
from fedps_protocol.errors import FedpsError
from fedps_protocol.grid import Grid, Residues
from fedps_protocol.messages import (
    Delivery,
    Keys,
    Message,
    Reveal,
    Roster,
    Shares,
    Step,
    StepReply,
    Survivors,
    Upload,
    violation,
)
from fedps_protocol.secure_sum import sharing
from fedps_protocol.secure_sum.masks import Masks, agree


class Collector:
    """Feed it each stage's replies, then close the stage to get the next message for each member.

    Closing a stage raises `FedpsError` when too few members remain.
    """

    def __init__(self, step: Step, grid: Grid) -> None:
        self._step, self._grid, self._cohort = step, grid, Cohort.of(step)
        self._expected: type[StepReply] = Keys
        self._awaited = set(range(step.cohort))
        self._probe = X25519PrivateKey.generate()
        self._keys: dict[int, Keys] = {}
        self._sealed: dict[int, dict[int, bytes]] = {}
        self._revealed: dict[int, dict[int, bytes]] = {}
        self._total = grid.zeros()
        self.uploaders: set[int] = set()

    def receive(self, position: int, reply: Message) -> None:
        """Take one reply, or raise `FedpsError` and change nothing."""
        if not isinstance(reply, self._expected) or position not in self._awaited:
            raise violation(f"{type(reply).__name__} came out of turn")
        if reply.step != self._step.id:
            raise violation(f"{type(reply).__name__} belongs to another step")
        match reply:
            case Keys():
                # An unusable key would otherwise make every neighbour give up.
                agree(self._probe, reply.sealing)
                agree(self._probe, reply.masking)
                self._keys[position] = reply
            case Shares():
                if reply.sealed_for.keys() != set(self._peers(position)) & self._keys.keys():
                    raise violation("shares are not addressed to the member's neighbours")
                self._sealed[position] = reply.sealed_for
            case Upload():
                self._total += self._grid.unpack(reply.masked)
                self.uploaders.add(position)
            case Reveal():
                self._revealed[position] = reply.shares
        self._awaited.remove(position)

    def close_keys(self) -> dict[int, Roster]:
        self._advance(set(self._keys), Shares)
        return {
            member: Roster({p: self._keys[p] for p in self._peers(member) if p in self._keys})
            for member in self._keys
        }

    def close_shares(self) -> dict[int, Delivery]:
        self._advance(set(self._sealed), Upload)
        sealed = self._sealed
        return {
            member: Delivery({p: sealed[p][member] for p in self._peers(member) if p in sealed})
            for member in sealed
        }

    def close_uploads(self) -> dict[int, Survivors]:
        self._advance(set(self.uploaders), Reveal)
        return dict.fromkeys(self.uploaders, Survivors(frozenset(self.uploaders)))

    def unmask(self) -> Residues:
        """The sum of what the uploaders contributed."""
        self._awaited = set()
        masks = Masks(self._step, self._total)
        for member in self._sealed:
            if member in self.uploaders:
                masks.own(self._rebuild_secret(member), add=False)
            elif peers := self.uploaders.intersection(self._peers(member)):
                key = X25519PrivateKey.from_private_bytes(self._rebuild_secret(member))
                for peer in peers:
                    masks.pairwise(key, member, peer, self._keys[peer].masking)
        return self._total

    def _peers(self, position: int) -> list[int]:
        return [holder for holder in self._cohort.holders(position) if holder != position]

    def _advance(self, members: set[int], expected: type[StepReply]) -> None:
        self._awaited = set()
        if not self._cohort.can_go_on(members):
            raise _too_few(
                f"{len(members)} of {self._step.cohort} members remained, and the step needs "
                f"{fewest_survivors(self._step.cohort)} who are linked to one another"
            )
        self._awaited, self._expected = members, expected

    def _rebuild_secret(self, member: int) -> bytes:
        available = (
            (number, self._revealed[holder][member])
            for number, holder in enumerate(self._cohort.holders(member), start=1)
            if member in self._revealed.get(holder, ())
        )
        shares = dict(islice(available, self._cohort.threshold))
        if len(shares) < self._cohort.threshold:
            raise _too_few("too few members remained to remove the masks")
        return sharing.combine(shares)


def _too_few(problem: str) -> FedpsError:
    return FedpsError(f"The step was abandoned: {problem}.", code="too_few_members")
