"""The profile is a function of the history: exact to forget from, and free of label leaks."""

from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fedps_host.personalizer import Personalizer
from fedps_host.profile import sightings
from fedps_host.profile.attention import outcome
from fedps_host.ranking.example import FEATURES
from fedps_host.ranking.ordering import MARGIN, cautious_order
from fedps_host.storage import erasable
from tests.support.searches import ago, results_for, search
from tests.support.topics import pages

POOL = [*pages("cars"), *pages("动物")]
PROBE = search("engine oil", results=POOL)


@st.composite
def histories(draw):
    minutes = draw(st.lists(st.integers(1, 200_000), min_size=1, max_size=8, unique=True))
    return [
        search(
            draw(st.sampled_from(["engine oil", "老虎", "tyres"])),
            id=str(ago_minutes),
            time=ago(minutes=ago_minutes),
            results=draw(st.permutations(POOL))[:5],
            order=draw(st.permutations(range(5))),
            clicks=draw(st.lists(st.integers(0, 4), max_size=2, unique=True)),
        )
        for ago_minutes in minutes
    ]


def having(model, searches):
    personalizer = Personalizer(None, model)
    personalizer.import_searches(searches)
    return personalizer


def assert_identical(one, other):
    for field in fields(one):
        if field.name != "target":
            np.testing.assert_array_equal(getattr(one, field.name), getattr(other, field.name))


@settings(max_examples=40)
@given(histories(), st.data())
def test_forgetting_is_exact(model, history, data):
    gone = data.draw(st.lists(st.sampled_from(history), unique_by=id))
    forgetful = having(model, history)
    forgetful.example(PROBE)
    forgetful.forget([forgetful.history.find(s.id).number for s in gone])
    unaware = having(model, [s for s in history if s not in gone])
    assert_identical(forgetful.example(PROBE), unaware.example(PROBE))


@settings(max_examples=40)
@given(histories())
def test_clicks_recorded_one_by_one_teach_what_an_import_does(model, history):
    live = Personalizer(None, model)
    for one in reversed(history):
        for count in range(len(one.clicks) + 1):
            live.record(replace(one, clicks=one.clicks[:count]))
    assert_identical(live.example(PROBE), having(model, history).example(PROBE))


@settings(max_examples=25)
@given(histories())
def test_a_training_example_sees_only_what_came_before_it(model, history):
    examples = having(model, history).examples()
    assert len(examples) == sum(bool(s.clicks) for s in history)
    for example in examples:
        (own,) = (s for s in history if s.milliseconds == example.time)
        before = having(model, [s for s in history if s.time < own.time])
        assert_identical(example, before.example(replace(own, clicks=None, order=None)))


def test_a_click_counts_for_less_where_its_position_would_have_drawn_it(model):
    def evidence(order):
        history = [search("jaguar", time=ago(days=1), order=order, clicks=[6])]
        features = having(model, history).example(search("jaguar")).features
        return features[6, FEATURES.index("opened_for_query")]

    assert 0 < evidence([6, 0, 1, 2, 3, 4, 5, 7, 8, 9]) < evidence(list(range(10)))


@given(st.permutations(range(8)))
def test_clicks_by_position_alone_average_to_no_preference(order):
    shown = [search("q", results=results_for("q", 8), order=order, clicks=[i]) for i in range(8)]
    chances = outcome(shown[0]).expected
    surplus = sum(
        p * (o.opened - o.expected) for p, o in zip(chances, map(outcome, shown), strict=True)
    )
    np.testing.assert_allclose(surplus, 0, atol=1e-6)


def test_ranking_reads_a_bounded_number_of_sightings(model):
    history = [search("q", time=ago(hours=h), clicks=[0]) for h in range(1, 3 * sightings.PER_KEY)]
    personalizer = having(model, history)
    key = personalizer.database.value("SELECT key FROM sightings")
    seen, counts = personalizer.profile.sightings.recall([1, key], PROBE.milliseconds)
    assert counts.tolist() == [0, sightings.PER_KEY]
    assert seen["time"].tolist() == [s.milliseconds for s in history[: sightings.PER_KEY]]


@pytest.mark.parametrize("file_is_small", [True, False])
def test_forgotten_text_is_in_no_file(personalizer, home, monkeypatch, file_is_small):
    if not file_is_small:
        monkeypatch.setattr(erasable, "_SMALL_FILE_BYTES", 0)
    rng = np.random.default_rng(0)
    words = [f"secret{number:03}x" for number in range(300)]
    personalizer.import_searches(
        search(w, id=w, time=ago(hours=i), results=results_for(w, rng.integers(1, 30)), clicks=[0])
        for i, w in enumerate(words)
    )
    gone = set(rng.choice(words, 30))
    for word in sorted(gone):
        personalizer.forget([personalizer.history.find(word).number])
    on_disk = b"".join(file.read_bytes() for file in home.iterdir())
    assert {word for word in words if word.encode() not in on_disk} == gone


@given(st.lists(st.floats(-8, 8, width=32), min_size=1, max_size=30))
def test_results_are_overtaken_only_by_clearly_better_ones(scores):
    odds = np.exp(np.array(scores))
    chances = odds / odds.sum()
    order = cautious_order(np.array(scores, np.float32))
    assert sorted(order) == list(range(len(scores)))
    for place, result in enumerate(order):
        for below in order[place + 1 :]:
            assert chances[below] <= chances[result] + MARGIN + 1e-5
            assert below > result or chances[below] <= chances[result] + 1e-5
