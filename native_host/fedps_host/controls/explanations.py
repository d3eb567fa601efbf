"""Why each result moved: the model scores the list again without one kind of evidence at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import msgspec
import numpy as np

from fedps_host.controls.arrangement import Arrangement
from fedps_host.controls.lessons import Words, name_topic
from fedps_host.controls.rules import Rule
from fedps_host.controls.strength import at_strength
from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer
from fedps_host.profile.lesson import Lessons
from fedps_host.ranking.click_features import PAGE_FEATURES, SITE_FEATURES
from fedps_host.ranking.example import FEATURES, Example
from fedps_host.ranking.page import Page
from fedps_host.ranking.topic_features import TOPIC_FEATURES
from fedps_protocol.weights import Floats

Evidence = Literal["opened", "skipped", "site", "topic", "query"]

_PERSONAL: dict[Evidence, set[str]] = {
    "opened": {name for name in PAGE_FEATURES if "skip" not in name},
    "skipped": {name for name in PAGE_FEATURES if "skip" in name},
    "site": set(SITE_FEATURES),
    "topic": set(TOPIC_FEATURES),
}
_GROUPS: dict[Evidence, set[str]] = {
    **_PERSONAL,
    "query": set(FEATURES).difference(*_PERSONAL.values()),
}
_NOTICEABLE = 0.02
_SHARE_OF_STRONGEST = 0.3
_NEAREST_LESSONS = 5


class Reason(msgspec.Struct, omit_defaults=True):
    kind: Evidence
    effect: float
    """What this evidence added to the result's score, beyond what it added to the median one."""
    time: int | None = None
    """When the page was last opened."""
    words: Words = ()
    """What the nearest earlier searches were about."""


class Explained(msgspec.Struct):
    site: str
    rule: Rule | None
    reasons: list[Reason]
    """The strongest first, and only those that pushed it the way that it moved."""


class Explanation(msgspec.Struct):
    order: list[int]
    results: list[Explained]
    personal: bool
    """False until the user has opened a result."""
    interleaved: bool


def explain(personalizer: Personalizer, search: Search, arrangement: Arrangement) -> Explanation:
    order, rules, teams = arrangement
    if not search.results:
        return Explanation([], [], False, False)
    with personalizer.database.reading():
        page = Page(search, personalizer.model.lexicon)
        example = at_strength(personalizer.example(search), personalizer.settings.get().strength)
        effects = dict(_effects(personalizer, example)) if example.is_personal else {}
        _, lessons = personalizer.profile.latest_lessons(page.time)
        # Measured among the results that no rule placed, which are those that the model moved.
        free = [i for i in order if not (rule := rules[i]) or rule.action == "allow"]
        climbs = {index: was - free.index(index) for was, index in enumerate(sorted(free))}
        results = []
        for index, rule in enumerate(rules):
            reasons = _strongest(effects, index, climbs.get(index, 0))
            for reason in reasons:
                if reason.kind == "opened":
                    reason.time = _last_opened(personalizer, page, index)
                elif reason.kind == "topic" and reason.effect > 0:
                    reason.words = _nearest_words(lessons, page, index)
            reasons = [reason for reason in reasons if reason.kind != "opened" or reason.time]
            results.append(Explained(page.addresses[index].site, rule, reasons))
    return Explanation(order, results, example.is_personal, teams is not None)


def _effects(personalizer: Personalizer, example: Example) -> Iterator[tuple[Evidence, Floats]]:
    def score(variant: Example) -> Floats:
        return personalizer.model.score(personalizer.weights.values, variant)

    def without(kind: Evidence, base: Example) -> Example:
        kept = np.array([name not in _GROUPS[kind] for name in FEATURES], np.float32)
        return replace(base, features=base.features * kept)

    impersonal = replace(
        example, query_offsets=0 * example.query_offsets, result_offsets=0 * example.result_offsets
    )
    full = score(example)
    for kind in _GROUPS:
        if kind == "topic":
            effect = np.subtract(full, score(without(kind, impersonal)))
        elif kind == "query":  # The text scores with global vectors: the rest is the topic's.
            textless = replace(impersonal, text_trust=0 * example.text_trust)
            effect = np.subtract(score(impersonal), score(without(kind, textless)))
        else:
            effect = np.subtract(full, score(without(kind, example)))
        yield kind, effect - np.median(effect)


def _strongest(effects: dict[Evidence, Floats], index: int, climb: int) -> list[Reason]:
    pushes = {kind: float(effect[index] * np.sign(climb)) for kind, effect in effects.items()}
    least = max(_NOTICEABLE, _SHARE_OF_STRONGEST * max(pushes.values(), default=0))
    kinds = sorted((kind for kind in pushes if pushes[kind] >= least), key=lambda k: -pushes[k])
    return [Reason(kind, round(float(effects[kind][index]), 3)) for kind in kinds[:2]]


def _last_opened(personalizer: Personalizer, page: Page, index: int) -> int | None:
    keys = page.keys[index]
    seen = personalizer.profile.sightings.recall([keys.page, keys.twin], page.time).sightings
    times = seen["time"][seen["opened"] > 0]
    return int(times.max()) if len(times) else None


def _nearest_words(lessons: Lessons, page: Page, index: int) -> Words:
    closeness = lessons["interest"].astype(np.float32) @ page.result_vectors[index]
    nearest = np.argsort(-closeness, kind="stable")[:_NEAREST_LESSONS]
    nearest = nearest[closeness[nearest] >= 0.7 * closeness.max(initial=0)]
    return name_topic(lessons[nearest], page.lexicon, 2)
