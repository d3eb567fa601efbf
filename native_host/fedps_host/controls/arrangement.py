"""The order that a page gets: the model's, at the chosen strength, under the site rules."""

from typing import NamedTuple

from fedps_host.controls.interleaving import Team, draft, is_sampled
from fedps_host.controls.rules import Rule, Rules
from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer

CLICKED_SEARCHES_BEFORE_COMPARING = 30

_TIERS = {"pin": -2, "raise": -1, "allow": 0, "lower": 1, "block": 2}


class Arrangement(NamedTuple):
    order: list[int]
    """All results, the blocked ones last."""
    rules: list[Rule | None]
    teams: list[Team] | None = None

    @property
    def blocked(self) -> list[int]:
        return [i for i, rule in enumerate(self.rules) if rule and rule.action == "block"]


def arrange(personalizer: Personalizer, search: Search) -> Arrangement:
    with personalizer.database.reading():
        rules = Rules(personalizer.database).deciding(search.results)
        order = personalizer.rank(search, personalizer.settings.get().strength)
    return Arrangement(_by_tier(order, rules), rules)


def arrange_page(personalizer: Personalizer, search: Search) -> Arrangement:
    """As `arrange`, for a browser: it can be switched off, and now and then it interleaves."""
    engine = list(range(len(search.results)))
    with personalizer.database.reading():
        if not personalizer.settings.get().is_on_for(search):
            return Arrangement(engine, [None] * len(engine))
        personal = arrange(personalizer, search)
        if not is_compared(personalizer, search):
            return personal
    # Rules are the user's own word, so both sides obey them and neither gets the credit.
    order, teams = draft(personal.order, _by_tier(engine, personal.rules), search.id or "")
    return Arrangement(order, personal.rules, teams if any(teams) else None)


def is_compared(personalizer: Personalizer, search: Search) -> bool:
    if not (search.id and is_sampled(search.id) and personalizer.settings.get().compare):
        return False
    with personalizer.database.reading():
        lessons = len(personalizer.profile.vectors(search.milliseconds).times)
    return lessons >= CLICKED_SEARCHES_BEFORE_COMPARING


def _by_tier(order: list[int], rules: list[Rule | None]) -> list[int]:
    return sorted(order, key=lambda i: _TIERS[rule.action] if (rule := rules[i]) else 0)
