"""What an engine's log shows when people search with decoys."""

from dataclasses import dataclass, field
from random import Random

import numpy as np
from numpy.typing import NDArray

from fedps_host.decoys import schedule
from fedps_host.decoys.generator import Generator
from fedps_host.decoys.records import CannotImitateError, DecoySet
from fedps_host.ranking.lexicon import QUERY_TOKENS, Lexicon
from fedps_protocol.weights import Floats
from fedps_training.decoys.headlines import headline
from fedps_training.decoys.people import People

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Burst:
    """One search sent together with its decoys, in the order that they arrive."""

    person: int
    sitting: int
    language: str
    texts: list[str]
    milliseconds: list[int]
    real: int
    clicked: bool | None


@dataclass
class Traffic:
    bursts: list[Burst]
    lexicon: Lexicon
    texts: list[str] = field(init=False)
    """Burst after burst."""
    vectors: Floats = field(init=False)
    """By burst, then by query."""

    def __post_init__(self) -> None:
        self.texts = [text.lower() for burst in self.bursts for text in burst.texts]
        self.real: Indexes = np.array([burst.real for burst in self.bursts])
        self.person: Indexes = np.array([burst.person for burst in self.bursts])
        self.shape = len(self.bursts), len(self.bursts[0].texts)
        self.is_real = np.arange(self.shape[1]) == self.real[:, None]
        pooled = [
            self.lexicon.pool(self.lexicon.encode(burst.texts, QUERY_TOKENS))
            for burst in self.bursts
        ]
        self.vectors = np.stack(pooled)

    def by_person(self) -> list[Indexes]:
        return [np.flatnonzero(self.person == person) for person in np.unique(self.person)]

    def hits(self, scores: NDArray[np.floating]) -> NDArray[np.floating]:
        """For each burst, the chance that picking its top score finds the real query."""
        top = scores == scores.max(axis=1, keepdims=True)
        return np.asarray((top & self.is_real).sum(axis=1) / top.sum(axis=1))


def send(
    people: People, count: int, lexicon: Lexicon, seed: int
) -> tuple[list[Burst], list[Burst]]:
    """With fedps's decoys and with headlines, leaving out queries that get no decoys."""
    chance = Random(seed)
    ours: list[Burst] = []
    baseline: list[Burst] = []
    sitting = 0
    for person, queries in enumerate(people.queries):
        generator = Generator(chance.randbytes(32), lexicon)
        earlier: list[DecoySet] = []
        for query in queries:
            sitting += query.starts_sitting
            try:
                made = generator.imitate(query.text, count, earlier)
            except CannotImitateError:
                continue
            earlier.append(made)
            for bursts, decoys in (
                (ours, [decoy.text for decoy in made.decoys]),
                (baseline, [headline(made.language, chance) for _ in range(count)]),
            ):
                plan = schedule.together(count, chance)
                arrivals = sorted(
                    zip([plan.real, *plan.decoys], [made.query, *decoys], strict=True)
                )
                times, texts = map(list, zip(*arrivals, strict=True))
                real = times.index(plan.real)
                bursts.append(
                    Burst(person, sitting, made.language, texts, times, real, query.clicked)
                )
    return ours, baseline
