"""Imaginary people, fixed by a secret, who each have one interest for each of the user's."""

import hashlib

from fedps_host.decoys.phrasebook import DOMAINS_PER_FAMILY, TOPICS_PER_DOMAIN

MAX_PERSONAS = DOMAINS_PER_FAMILY - 1


class Personas:
    """The user is number 0, and the personas count from 1."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def lot(self, *about: object) -> bytes:
        """A lasting random draw that nobody can predict without the secret."""
        return hashlib.blake2b(repr(about).encode(), key=self._secret, digest_size=8).digest()

    def topic(self, persona: int, real_topic: int) -> int:
        """What `persona` searches for whenever the user searches for `real_topic`.

        Exclusive-or on a secret order makes closed circles of 2, 4 or 8 topics. With 1, 3 or 7
        personas an engine sees the same circle whichever of its topics is the real one.
        """
        domain, place = divmod(real_topic, TOPICS_PER_DOMAIN)
        first = domain - domain % DOMAINS_PER_FAMILY
        family = sorted(range(first, first + DOMAINS_PER_FAMILY), key=self.lot)
        other = family[family.index(domain) ^ persona]
        turn = self.lot("turn", other)[0] - self.lot("turn", domain)[0]
        return other * TOPICS_PER_DOMAIN + (place + turn) % TOPICS_PER_DOMAIN
