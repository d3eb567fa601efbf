"""The simple rankers that a model has to beat. Each gives an order for every turn, by index."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from fedps_training.evaluation.replay import Turn

Orders = dict[int, list[int]]


def by_score(scores: ArrayLike) -> list[int]:
    """Highest first; ties keep the engine's order."""
    order: list[int] = np.argsort(-np.asarray(scores, float), kind="stable").tolist()
    return order


def engine_order(turns: Sequence[Turn]) -> Orders:
    return {turn.index: list(range(len(turn.search.results))) for turn in turns}


def clicked_before_first(turns: Sequence[Turn]) -> Orders:
    opened: dict[str, set[int]] = defaultdict(set)
    orders = {}
    for turn in turns:
        orders[turn.index] = by_score([keys.page in opened[turn.user] for keys in turn.page.keys])
        opened[turn.user].update(turn.opened_pages)
    return orders


def p_click(turns: Sequence[Turn]) -> Orders:
    """Ranks by the user's clicks under the same query, fused with the engine's by Borda count."""
    clicks: dict[tuple[str, int], Counter[int]] = defaultdict(Counter)
    orders = {}
    for turn in turns:
        earlier = clicks[turn.user, turn.page.query_key]
        personal_ranks = np.argsort(by_score([earlier[keys.page] for keys in turn.page.keys]))
        orders[turn.index] = by_score(-personal_ranks - np.arange(len(personal_ranks)))
        earlier.update(turn.opened_pages)
    return orders
