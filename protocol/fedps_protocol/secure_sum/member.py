"""A host's side of the secure sum: four answers, each given once and in order."""

from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from fedps_protocol.cohort import Cohort
from fedps_protocol.grid import Grid, Residues
from fedps_protocol.messages import (
    Delivery,
    Keys,
    Reveal,
    Roster,
    Shares,
    Step,
    Survivors,
    Upload,
    violation,
)
from fedps_protocol.secure_sum import sharing
from fedps_protocol.secure_sum.masks import Masks, agree, derive_key


class Member:
    def __init__(self, step: Step, position: int, grid: Grid) -> None:
        if position >= step.cohort:
            raise violation("the position lies outside the cohort")
        self._step, self._position, self._grid = step, position, grid
        self._cohort = Cohort.of(step)
        self._holders = self._cohort.holders(position)
        self._seed, self._masking_secret = sharing.new_secret(), sharing.new_secret()
        self._masking = X25519PrivateKey.from_private_bytes(self._masking_secret)
        self._sealing = X25519PrivateKey.generate()
        self._peers: dict[int, Keys] = {}
        self._ciphers: dict[int, AESGCM] = {}
        self._held: dict[int, bytes] = {}
        """For each member, a share of its seed followed by a share of its masking key."""
        self._stages = iter(["share", "upload", "reveal"])

    def keys(self) -> Keys:
        sealing, masking = self._sealing.public_key(), self._masking.public_key()
        return Keys(self._step.id, sealing.public_bytes_raw(), masking.public_bytes_raw())

    def share(self, roster: Roster) -> Shares:
        self._enter("share")
        self._peers = {p: keys for p, keys in roster.keys.items() if p != self._position}
        self._require_quorum(set(self._peers), among=set(self._holders))
        seeds, keys = (
            sharing.split(secret, len(self._holders), self._cohort.threshold)
            for secret in (self._seed, self._masking_secret)
        )
        shares = {p: seed + key for p, seed, key in zip(self._holders, seeds, keys, strict=True)}
        self._held[self._position] = shares[self._position]
        digest, sealed = self._step.digest, {}
        for peer, public in self._peers.items():
            cipher = AESGCM(derive_key(agree(self._sealing, public.sealing), digest, "shares"))
            self._ciphers[peer] = cipher
            sealed[peer] = cipher.encrypt(_nonce(self._position, peer), shares[peer], None)
        return Shares(self._step.id, sealed)

    def upload(self, delivery: Delivery, noised: Residues) -> Upload:
        self._enter("upload")
        self._require_quorum(set(delivery.sealed_by), among=set(self._peers))
        masked = noised.copy()
        masks = Masks(self._step, masked)
        masks.own(self._seed, add=True)
        for peer, sealed in delivery.sealed_by.items():
            masks.pairwise(self._masking, self._position, peer, self._peers[peer].masking)
            # One peer's broken share must not stop the step: others hold shares too.
            with suppress(InvalidTag):
                nonce = _nonce(peer, self._position)
                self._held[peer] = self._ciphers[peer].decrypt(nonce, sealed, None)
        self._require_quorum(set(self._held) - {self._position}, among=set(self._peers))
        return Upload(self._step.id, self._grid.pack(masked))

    def reveal(self, survivors: Survivors) -> Reveal:
        self._enter("reveal")
        alive = survivors.positions
        if self._position not in alive or not self._cohort.can_go_on(alive):
            raise violation("too few members survive for the sum to hide each one")
        self._require_quorum((self._held.keys() & alive) - {self._position}, among=set(self._held))
        shares = {p: both[:32] if p in alive else both[32:] for p, both in self._held.items()}
        return Reveal(self._step.id, shares)

    def _enter(self, stage: str) -> None:
        # Answering twice is how a server would get both kinds of share for one peer.
        if next(self._stages, None) != stage:
            self._stages = iter([])
            raise violation(f"the server asked for the {stage} stage out of turn")

    def _require_quorum(self, peers: set[int], *, among: set[int]) -> None:
        if not peers <= among or len(peers) + 1 < self._cohort.threshold:
            self._stages = iter([])
            raise violation("the server named too few peers, or the wrong ones")


def _nonce(sender: int, recipient: int) -> bytes:
    return sender.to_bytes(6) + recipient.to_bytes(6)
