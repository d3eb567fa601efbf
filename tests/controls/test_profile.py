"""Interests, explanations and strength."""

import re

import pytest

from fedps_host.controls.arrangement import arrange
from fedps_host.controls.explanations import explain
from fedps_host.controls.interests import list_interests, remove_interests, restore_interest
from fedps_host.controls.rules import Rule, Rules
from fedps_host.controls.settings import change_settings
from fedps_host.history.records import Result, to_milliseconds
from fedps_protocol.weights import Weights
from tests.support.histories import BREAD, CATS, JAGUAR, scores, topic_searches
from tests.support.searches import ago, search

JAGUAR_SEARCH = search("jaguar", results=JAGUAR)
PROBES = [JAGUAR_SEARCH, search("bread")]
HABIT = [search("q", time=ago(days=n), clicks=[6]) for n in (3, 8, 20)]


def why(personalizer, page, index):
    return explain(personalizer, page, arrange(personalizer, page)).results[index]


def test_interests_are_named_in_the_user_s_words(profile_of):
    cats, bread = list_interests(profile_of(topic_searches(CATS) + topic_searches(BREAD))).learned
    assert (cats.searches, bread.searches) == (10, 6)
    assert {"wild", "cats", "leopard"} & set(cats.words)
    assert "bread" in bread.words
    assert set(bread.examples) == set(BREAD)


def test_a_removed_interest_is_as_if_never_learned_until_restored(profile_of):
    early, late = topic_searches(CATS)[:6], topic_searches(CATS)[6:]
    personalizer = profile_of(early + topic_searches(BREAD))
    [cats] = [i for i in list_interests(personalizer).learned if "bread" not in i.words]
    assert remove_interests(personalizer, [cats.words]) == cats.searches == 6
    personalizer.import_searches(late)
    assert scores(personalizer, PROBES) == scores(profile_of(topic_searches(BREAD)), PROBES)
    assert len(list_interests(personalizer).learned) == 1
    assert len(personalizer.examples()) == 6
    assert personalizer.history.count() == 16

    restore_interest(personalizer, cats.words[:1])
    whole = profile_of(early + topic_searches(BREAD) + late)
    assert scores(personalizer, PROBES) == scores(whole, PROBES)


def test_a_page_opened_before_is_explained_with_its_date(profile_of):
    reason = why(profile_of(HABIT), search("q"), 6).reasons[0]
    assert (reason.kind, reason.time) == ("opened", to_milliseconds(ago(days=3)))
    assert reason.effect > 0


def test_a_new_page_on_a_known_topic_is_explained_in_words(profile_of):
    personalizer = profile_of(topic_searches(CATS, 4) + topic_searches(BREAD))
    reason = why(personalizer, JAGUAR_SEARCH, 4).reasons[0]
    assert reason.kind == "topic"
    assert reason.words and set(reason.words) <= set(re.findall(r"\w+", str(CATS).lower()))


def test_a_new_page_on_a_favoured_site_is_explained_by_the_site(profile_of):
    def page(name, **fields):
        sites = [f"{name}{n}" for n in range(3)] + ["liked"]
        results = [Result(f"https://{site}.example/{name}", "A page") for site in sites]
        return search(name, results=results, **fields)

    personalizer = profile_of(page(f"p{n}", time=ago(days=n), clicks=[3]) for n in range(1, 12))
    assert why(personalizer, page("new"), 3).reasons[0].kind == "site"


def test_evidence_that_the_weights_ignore_is_no_reason(profile_of):
    personalizer = profile_of(HABIT)
    personalizer.adopt(Weights(personalizer.model.identity, 1, 0 * personalizer.weights.values))
    assert why(personalizer, search("q"), 6).reasons == []


def test_a_rule_is_the_whole_reason(profile_of):
    personalizer = profile_of(HABIT)
    Rules(personalizer.database).add([rule := Rule("*://*.q-6.example/*", "lower")])
    explained = why(personalizer, search("q"), 6)
    assert (explained.rule, explained.reasons) == (rule, [])


@pytest.mark.parametrize("days", [1, 200])
def test_more_strength_moves_a_result_further(profile_of, days):
    personalizer = profile_of([search("q", time=ago(days=days), clicks=[6])])
    orders = []
    for strength in (0, 0.5, 1, 2):
        change_settings(personalizer.settings, {"strength": strength})
        orders.append(arrange(personalizer, search("q")).order)
    places = [order.index(6) for order in orders]
    assert orders[0] == list(range(10))
    assert places == sorted(places, reverse=True)
    assert places[-1] < 6
