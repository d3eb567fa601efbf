"""Team-draft interleaving: a comparison of two orders that position cannot sway."""

from hashlib import blake2b
from random import Random
from typing import Literal, NamedTuple

SHARE = 0.1
"""Of searches."""

Team = Literal[-1, 0, 1]


class Draft(NamedTuple):
    order: list[int]
    teams: list[Team]
    """By result: 1 if fedps placed it, -1 if the engine did, 0 if both wanted it next."""


def is_sampled(search_id: str) -> bool:
    """Chance comes from the search's random id, so asking again gives the same answer."""
    return int.from_bytes(blake2b(search_id.encode(), digest_size=4).digest()) < SHARE * 2**32


def draft(personal: list[int], engine: list[int], search_id: str) -> Draft:
    """In each round both sides place their best remaining result, and a coin says who is first."""
    coin = Random(search_id)
    teams: dict[int, Team] = {}
    orders: dict[Team, list[int]] = {1: personal[::-1], -1: engine[::-1]}

    def best(team: Team) -> int:
        while orders[team][-1] in teams:
            orders[team].pop()
        return orders[team][-1]

    while len(teams) < len(personal):
        picks: list[tuple[int, Team]] = [(best(1), 1), (best(-1), -1)]
        if picks[0][0] == picks[1][0]:
            picks = [(picks[0][0], 0)]
        teams.update(picks if coin.random() < 0.5 else picks[::-1])
    return Draft(list(teams), [teams[index] for index in range(len(teams))])
