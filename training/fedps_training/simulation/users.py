"""One simulated person, sitting after sitting."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

import numpy as np

from fedps_host.history.records import Result, Search
from fedps_training.simulation.habits import Habits
from fedps_training.simulation.web import LARGE_SITES, Indexes, Web

START = datetime(2026, 1, 1, tzinfo=UTC)
_WANTED_PAGE_STRENGTH = 4.5
_WANTED_SENSE_STRENGTH = 4.0
_WORTH_A_SECOND_CLICK = 3.5
"""Nobody goes on to open a result that appeals this much less than their first."""

Ranker = Callable[[Search], list[int]]


def simulate_user(
    web: Web, habits: Habits, seed: int, searches: int, rank: Ranker | None = None
) -> Iterator[Search]:
    """The user sees each list in the order that `rank` gives it, or else in the engine's."""
    return islice(_User(web, habits, seed, rank).searches(), searches)


class _User:
    def __init__(self, web: Web, habits: Habits, seed: int, rank: Ranker | None) -> None:
        self._web, self._habits, self._rank = web, habits, rank
        self._name = f"user-{seed}"
        rng = self._rng = np.random.default_rng(seed)
        kind = rng.random()
        self._takes_top = kind < habits.top_takers
        self._has_pattern = kind < 1 - habits.patternless
        self._traits: dict[str, float] = {}
        self._likes: dict[str, float] = defaultdict(rng.standard_normal)
        self._time = START
        self._interests = [self._new_interest() for _ in range(round(self._my("interests")))]
        self._favourites = rng.choice(LARGE_SITES // 2, round(self._my("favourite_sites")))
        self._read: list[tuple[int, list[str]]] = []
        """Each page opened in an earlier sitting, with the query that found it."""

    def _my(self, habit: str) -> float:
        if habit not in self._traits:
            self._traits[habit] = self._rng.uniform(*getattr(self._habits, habit))
        return self._traits[habit]

    def _chance(self, habit: str) -> bool:
        return self._rng.random() < self._my(habit)

    def searches(self) -> Iterator[Search]:
        hours = math.exp(self._rng.uniform(*np.log(self._habits.hours_between_sittings)))
        while True:
            self._time += timedelta(hours=0.2 + self._rng.exponential(hours))
            self._interests = [
                interest if interest[1] > self._time else self._new_interest()
                for interest in self._interests
            ]
            if self._chance("navigation"):
                yield self._navigate()
            else:
                yield from self._sitting()

    def _new_interest(self) -> tuple[int, datetime]:
        """A document that stands for the interest, and when the user tires of it."""
        days = self._rng.exponential(self._my("interest_days"))
        return self._any_document(), self._time + timedelta(days=days)

    def _any_document(self) -> int:
        return int(self._rng.integers(len(self._web.documents)))

    def _sitting(self) -> Iterator[Search]:
        rng, web = self._rng, self._web
        wanted = None
        if self._has_pattern and self._read and self._chance("returning"):
            # Recent pages are likelier, and so are those read often, which are listed often.
            wanted, terms = self._read[-1 - int(len(self._read) * rng.random() ** 2)]
            goal = wanted
            terms = terms if rng.random() < 0.6 else self._query_for(goal)
        else:
            goal = self._any_document()
            if self._has_pattern and self._interests and self._chance("on_interest"):
                interest = self._interests[int(len(self._interests) * rng.random() ** 1.5)][0]
                goal = self._near(interest)
            terms = self._query_for(goal)
        read: dict[int, list[str]] = {}
        passed: set[int] = set()
        while True:
            ambiguous = wanted is None and self._chance("ambiguous_queries")
            if ambiguous:
                terms = terms[-1:]
                listed = web.retrieve_senses(goal, terms[0], rng)
            else:
                listed = web.retrieve(terms, goal, rng)
            appeal = self._appeal(listed, goal)
            if ambiguous and self._has_pattern:
                appeal += _WANTED_SENSE_STRENGTH * (web.topics[listed] == web.topics[goal])
            appeal += _WANTED_PAGE_STRENGTH * (listed == wanted)
            appeal += self._my("reread_strength") * np.isin(listed, list(read))
            appeal += self._my("skipped_strength") * np.isin(listed, list(passed))
            results = [web.result(document, terms[0] if ambiguous else "") for document in listed]
            search = self._choose(" ".join(terms), results, appeal)
            yield search
            clicks = search.clicks or []
            read |= {int(listed[click]): terms for click in clicks}
            lowest = max((search.shown.index(click) for click in clicks), default=2)
            passed |= set(listed[search.shown[: lowest + 1]].tolist()) - set(read)
            if wanted in read or not self._chance("reformulation"):
                break
            self._time += timedelta(seconds=20 + rng.exponential(120))
            goal = goal if rng.random() < 0.7 else self._near(goal)
            terms = list(dict.fromkeys([*terms[: rng.integers(2)], *self._query_for(goal)]))
        self._read += read.items()

    def _near(self, document: int) -> int:
        return int(self._rng.choice(self._web.by_topic[self._web.topics[document]]))

    def _query_for(self, document: int) -> list[str]:
        terms = self._web.terms(document)
        count = 1 + (self._rng.random() < 0.3)
        picks = (len(terms) * self._rng.random(count) ** 1.3).astype(int)
        return list(dict.fromkeys(terms[pick] for pick in picks))

    def _appeal(self, listed: Indexes, goal: int) -> np.ndarray:
        web = self._web

        def likeness(document: int) -> np.ndarray:
            same_topic = web.topics[listed] == web.topics[document]
            return np.asarray(0.6 * same_topic + 0.4 * (web.fields[listed] == web.fields[document]))

        appeal: np.ndarray = self._my("trust_in_quality") * web.quality[listed]
        if self._has_pattern:
            interest = np.max(
                [np.zeros(len(listed)), *(likeness(d) for d, _ in self._interests)], 0
            )
            appeal += self._my("interest_strength") * interest
            appeal += self._my("taste_strength") * np.array([self._taste(d) for d in listed])
            appeal += self._my("intent_strength") * likeness(goal)
            appeal += self._my("site_strength") * np.isin(web.sites[listed], self._favourites)
            pages_ago = {page: len(self._read) - i for i, (page, _) in enumerate(self._read)}
            memory = np.array([pages_ago.get(page, math.inf) for page in listed.tolist()]) ** -0.2
            appeal += self._my("familiar_strength") * memory
        return appeal

    def _taste(self, document: int) -> float:
        terms = self._web.documents[document].terms
        return sum(self._likes[term] for term in terms) / math.sqrt(len(terms))

    def _navigate(self) -> Search:
        """A search for a site by its name, whose front page the engine puts first."""
        name = self._web.site_name(int(self._rng.integers(LARGE_SITES)))
        about = self._interests[0][0] if self._interests else self._any_document()
        listed = self._web.retrieve(self._query_for(about), about, self._rng)
        results = [self._web.result(document) for document in listed]
        results[0] = Result(f"https://{name}.example/", name, results[0].snippet)
        appeal = np.zeros(len(results))
        appeal[0] = _WANTED_PAGE_STRENGTH
        return self._choose(name, results, appeal)

    def _choose(self, query: str, results: list[Result], appeal: np.ndarray) -> Search:
        rng = self._rng
        search = Search(user=self._name, time=self._time, query=query, results=results)
        search.order = self._rank(search) if self._rank else None
        shown = np.array(search.shown)
        if self._takes_top:
            positions = [0]
        elif self._chance("abandonment"):
            positions = []
        elif self._chance("stray_clicks"):
            positions = [int(rng.integers(len(shown)))]
        else:
            odds = appeal[shown] - self._my("position_bias") * np.log1p(np.arange(len(shown)))
            count = rng.geometric(1 - self._my("extra_clicks"))
            first, *others = np.argsort(-(odds + rng.gumbel(size=len(shown))))[:count].tolist()
            worth_a_look = appeal[shown] > appeal[shown[first]] - _WORTH_A_SECOND_CLICK
            positions = [first, *(position for position in others if worth_a_look[position])]
        search.clicks = shown[positions].tolist()
        return search
