import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from fedps_host.controls.arrangement import arrange, arrange_page
from fedps_host.controls.helping import estimate, interval
from fedps_host.controls.interleaving import draft, is_sampled
from fedps_host.controls.recording import record_page
from fedps_host.controls.settings import change_settings
from tests.support.searches import ago, search

ENGINE = list(range(10))
SAMPLED = [name for name in map(str, range(2000)) if is_sampled(name)]


@given(st.permutations(ENGINE), st.text(max_size=8))
def test_a_draft_gives_each_side_the_same_number_of_places(personal, search_id):
    order, teams = draft(personal, ENGINE, search_id)
    assert sorted(order) == ENGINE
    assert all(abs(sum(teams[i] for i in order[:depth])) <= 1 for depth in range(11))
    assert sum(teams) == 0
    assert (order, teams) == draft(personal, ENGINE, search_id)


def test_about_one_search_in_ten_is_compared():
    assert 160 < len(SAMPLED) < 240


def simulate(choose, count):
    """`choose(chance, shown, personal)` is the result that the user opens."""
    chance, verdicts = random.Random(1), []
    for number in range(count):
        personal = chance.sample(ENGINE, 10)
        order, teams = draft(personal, ENGINE, str(number))
        verdicts.append((number, teams[choose(chance, order, personal)]))
    return estimate(verdicts)


def by_position(chance, shown, _):
    return chance.choices(shown, [1 / (place + 1) ** 2 for place in range(10)])[0]


@pytest.mark.parametrize(
    ("choose", "count", "verdict"),
    [
        (by_position, 1500, "no_difference"),
        (by_position, 40, "too_early"),
        (lambda _, __, personal: personal[0], 4, "too_early"),
        (lambda _, __, personal: personal[0], 30, "helping"),
        (lambda *_: 0, 30, "hurting"),
    ],
)
def test_the_verdict_follows_the_user_and_not_the_position(choose, count, verdict):
    assert simulate(choose, count).verdict == verdict


def test_looking_after_every_search_rarely_shows_a_false_difference():
    chance, misled = random.Random(2), 0
    bounds = {}
    for _ in range(300):
        wins = 0
        for count in range(1, 200):
            wins += chance.random() < 0.5
            low, high = bounds[wins, count] = bounds.get((wins, count)) or interval(wins, count)
            if not low <= 0.5 <= high:
                misled += 1
                break
    assert misled <= 15


def habit(count):
    return [search("q", time=ago(days=n + 1), clicks=[6]) for n in range(count)]


def test_comparing_waits_for_history_and_can_be_turned_off(profile_of):
    page = search("q", id=SAMPLED[0])
    assert arrange_page(profile_of(habit(29)), page).teams is None
    personalizer = profile_of(habit(30))
    assert arrange_page(personalizer, page).teams[6] == 1
    assert arrange(personalizer, page).teams is None
    change_settings(personalizer.settings, {"compare": False})
    assert arrange_page(personalizer, page) == arrange(personalizer, page)


def test_only_a_page_that_showed_the_draft_counts(profile_of):
    personalizer = profile_of(habit(30))
    for number, (click, shown) in enumerate([(6, None), (0, None), (6, ENGINE)]):
        page = search("q", id=SAMPLED[number], time=ago(hours=9 - number))
        page = replace(page, order=shown or arrange_page(personalizer, page).order)
        record_page(personalizer, page)
        record_page(personalizer, replace(page, clicks=[click]))
    assert [verdict for _, verdict in personalizer.history.verdicts()] == [1, -1]
    personalizer.forget([personalizer.history.find(SAMPLED[0]).number])
    assert estimate(personalizer.history.verdicts()).wins == 0
