"""The interests that the profile holds, and taking them out of it."""

from collections.abc import Iterable

import msgspec
import numpy as np

from fedps_host.controls.lessons import SAME_TOPIC, Words, are_about, name_topic
from fedps_host.history.text import plain
from fedps_host.personalizer import Personalizer
from fedps_host.profile.ages import SEASON, fade
from fedps_protocol.errors import FedpsError

MAX_REMOVED = 500
MAX_WORDS = 12

_SHOWN = 24
_ATTEMPTS = 60
_NAME_WORDS = 4
_EXAMPLES = 3
_FEW_LESSONS = 20
"""With fewer, even a single search is worth showing as an interest."""


class Interest(msgspec.Struct):
    words: Words
    searches: int
    examples: list[str]


class Interests(msgspec.Struct):
    learned: list[Interest]
    removed: tuple[Words, ...]


def list_interests(personalizer: Personalizer) -> Interests:
    return Interests(_learned(personalizer), personalizer.removed_interests.get())


def remove_interests(personalizer: Personalizer, topics: Iterable[Iterable[str]]) -> int:
    """Unlearn these topics' searches, now and from now on. The history keeps them."""
    with personalizer.database.writing():
        held = personalizer.removed_interests.get()
        new = [words for words in dict.fromkeys(map(_tidy, topics)) if words not in held]
        if len(held) + len(new) > MAX_REMOVED:
            raise FedpsError(f"At most {MAX_REMOVED} interests can be removed. Restore some first.")
        if not new:
            return 0
        personalizer.removed_interests.set((*held, *new))
        lexicon = personalizer.model.lexicon
        affected = [
            numbers[place]
            for numbers, lessons in personalizer.profile.lessons()
            for place in np.flatnonzero(are_about(lessons, new, lexicon))
        ]
        personalizer.relearn(affected)
    return len(affected)


def restore_interest(personalizer: Personalizer, words: Iterable[str]) -> None:
    topic = _tidy(words)
    with personalizer.database.writing():
        held = personalizer.removed_interests.get()
        if not (matching := [other for other in held if set(topic) <= set(other)]):
            raise FedpsError(f"No removed interest has the words {' '.join(topic)!r}.")
        personalizer.removed_interests.set(tuple(t for t in held if t not in matching))
        personalizer.relearn(_unlearned(personalizer))


def forget_in_removed(personalizer: Personalizer, phrase: str) -> None:
    """Removed interests are named in words from the history, so those can be forgotten too."""
    held = personalizer.removed_interests.get()
    kept = [tuple(word for word in words if plain(phrase) not in word) for words in held]
    if kept != list(held):
        personalizer.removed_interests.set(())
        remove_interests(personalizer, filter(None, kept))
        personalizer.relearn(_unlearned(personalizer))


def _learned(personalizer: Personalizer) -> list[Interest]:
    """Takes the densest cluster of recent clicks, names it, sets it aside, and repeats."""
    with personalizer.database.reading():
        lexicon = personalizer.model.lexicon
        numbers, lessons = personalizer.profile.latest_lessons()
        if not numbers:
            return []
        vectors = lessons["interest"].astype(np.float32)
        near = (vectors @ vectors.T >= SAME_TOPIC).astype(np.float32)
        left = fade(lessons["time"][0] - lessons["time"], SEASON)
        interests: list[Interest] = []
        for _ in range(_ATTEMPTS):
            if len(interests) == _SHOWN or not left.any():
                break
            seed = np.argmax((near @ left + 1) * (left > 0))
            cluster = (near[seed] > 0) & (left > 0)
            words = name_topic(lessons[cluster], lexicon, _NAME_WORDS)
            # Counted as removal would find them, so that what is shown is what goes.
            members = are_about(lessons, [words], lexicon)
            fresh = np.flatnonzero(members & (left > 0))
            if len(fresh) > (len(numbers) >= _FEW_LESSONS):
                typical = fresh[np.argsort(-vectors[fresh] @ vectors[seed], kind="stable")]
                examples = _queries(personalizer, (numbers[i] for i in typical[:50]))
                interests.append(Interest(words, int(members.sum()), examples))
            left[members] = left[seed] = 0
    return sorted(interests, key=lambda interest: -interest.searches)


def _unlearned(personalizer: Personalizer) -> list[int]:
    learned = {number for numbers, _ in personalizer.profile.lessons() for number in numbers}
    history = personalizer.history
    return [
        number
        for number in history.numbers()
        if number not in learned and (stored := history.get(number)) and stored.search.clicks
    ]


def _tidy(words: Iterable[str]) -> Words:
    tidy = tuple(dict.fromkeys(plain(" ".join(words).replace(",", " ")).split()))
    if not 0 < len(tidy) <= MAX_WORDS or max(map(len, tidy)) > 50:
        raise FedpsError(f"Name an interest with 1 to {MAX_WORDS} words.")
    return tidy


def _queries(personalizer: Personalizer, numbers: Iterable[int]) -> list[str]:
    found = filter(None, map(personalizer.history.get, numbers))
    queries: dict[str, None] = {}
    for stored in found:
        queries[stored.search.query[:100]] = None
        if len(queries) == _EXAMPLES:
            break
    return list(queries)
