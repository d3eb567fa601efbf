"""Short- and long-term behaviour features, after SLTB: the input of the LambdaMART baseline."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from fedps_host.profile.ages import DAY, SESSION
from fedps_host.ranking.lexicon import unit
from fedps_protocol.weights import Floats
from fedps_training.evaluation.replay import Turn

_PAST_SEARCHES = 300


def sltb_features(turns: Sequence[Turn]) -> dict[int, Floats]:
    """For each turn's index, a row per result, computed from that user's earlier turns."""
    pasts: dict[str, deque[tuple[Turn, _Behaviour]]] = defaultdict(
        lambda: deque(maxlen=_PAST_SEARCHES)
    )
    features = {}
    for turn in turns:
        features[turn.index] = _features(turn, pasts[turn.user])
        pasts[turn.user].appendleft((turn, _Behaviour(turn)))
    return features


class _Behaviour:
    def __init__(self, turn: Turn) -> None:
        keys, clicks, shown = turn.page.keys, turn.search.clicks or [], turn.search.shown
        lowest = max((shown.index(click) for click in clicks if click in shown), default=0)
        self.opened = set(turn.opened_pages)
        self.skipped = {keys[i].page for i in shown[:lowest]} - self.opened
        self.sites = {keys[i].site for i in clicks}
        self.topic = turn.page.result_vectors[clicks].sum(0)


def _features(turn: Turn, past: deque[tuple[Turn, _Behaviour]]) -> Floats:
    page, count = turn.page, len(turn.page.keys)
    ages = np.array([page.time - earlier.page.time for earlier, _ in past])
    same_query = np.array([earlier.page.query_key == page.query_key for earlier, _ in past], bool)
    relatedness = np.array([earlier.page.query_vector @ page.query_vector for earlier, _ in past])
    session = ages <= SESSION
    # Each view weighs the past searches, newest first, in its own way.
    views = np.array(
        [
            np.ones(len(past)),
            session,
            ~session,
            same_query,
            np.maximum(relatedness, 0) ** 2,
            0.8 ** np.arange(len(past)),
            0.5 ** (ages / (30 * DAY)),
        ]
    )
    events = np.array(
        [
            [(k.page in did.opened, k.page in did.skipped, k.site in did.sites) for k in page.keys]
            for _, did in past
        ],
        float,
    ).reshape(len(past), count * 3)
    topics = np.array([did.topic for _, did in past]).reshape(len(past), len(page.query_vector))
    topic_match = page.result_vectors @ unit((views @ topics).astype(np.float32)).T
    of_the_list = [len(past), session.sum(), same_query.sum(), len(page.query_words)]
    return np.column_stack(
        [
            np.arange(count),
            (views @ events).T.reshape(count, -1),
            topic_match,
            topic_match - topic_match.mean(0),
            page.result_vectors @ page.query_vector,
            np.tile(of_the_list, (count, 1)),
        ]
    ).astype(np.float32)
