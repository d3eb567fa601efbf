"""Every figure of `fedps-train decoys`, for one source of real queries."""

from random import Random

import msgspec
import numpy as np

from fedps_host.ranking.lexicon import Lexicon
from fedps_protocol.errors import FedpsError
from fedps_training.decoys import limits
from fedps_training.decoys.attacker import FOLDS, Attacker, folds_by_person, folds_by_subject
from fedps_training.decoys.interests import Profiler
from fedps_training.decoys.people import People
from fedps_training.decoys.traffic import Traffic, send


class Scores(msgspec.Struct):
    """Shares of bursts in which the real query is picked, or of interests that are the user's."""

    text: float
    structure: float
    timing: float
    together: float
    together_on_new_subjects: float
    interests: float | None
    interests_after_filtering: float | None


class Unhidden(msgspec.Struct):
    clicks: float | None
    typed_at_engine: float
    word_lists: float
    earlier_history: float | None


class Report(msgspec.Struct):
    people: int
    queries: int
    without_decoys: int
    chance: float
    fedps: Scores
    headlines: Scores
    unhidden: Unhidden


def measure(people: People, count: int, lexicon: Lexicon, seed: int = 0) -> Report:
    ours, baseline = send(people, count, lexicon, seed)
    if (found := len({burst.person for burst in ours})) < FOLDS:
        raise FedpsError(
            f"The attacker learns from some people and is tested on others, so it needs {FOLDS} "
            f"users with English or Chinese queries, or a list of 125 queries. Found {found} users."
        )
    traffic = Traffic(ours, lexicon)
    queries = sum(map(len, people.queries))
    return Report(
        people=found,
        queries=queries,
        without_decoys=queries - len(ours),
        chance=1 / (count + 1),
        fedps=_score(traffic, people.has_histories),
        headlines=_score(Traffic(baseline, lexicon), people.has_histories),
        unhidden=Unhidden(
            limits.by_clicks(traffic),
            limits.by_arriving_first(traffic, Random(seed)),
            limits.by_word_lists(traffic),
            limits.by_earlier_history(traffic) if people.has_histories else None,
        ),
    )


def _score(traffic: Traffic, has_histories: bool) -> Scores:
    attacker = Attacker(traffic)
    attack = attacker.attack(folds_by_person(traffic))
    on_new_subjects = attacker.attack(folds_by_subject(traffic)).together
    text, structure, timing, together, new_subjects = (
        float(traffic.hits(scores).mean()) for scores in (*attack, on_new_subjects)
    )
    mixed = filtered = None
    if has_histories:
        profiler = Profiler(traffic)
        mixed = profiler.recovered(np.ones(traffic.shape, bool))
        filtered = profiler.recovered(attack.together == attack.together.max(axis=1)[:, None])
    return Scores(text, structure, timing, together, new_subjects, mixed, filtered)
