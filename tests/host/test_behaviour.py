"""What the shipped model does in situations that logs cannot show."""

import numpy as np
import pytest
from msgspec.structs import replace

from fedps_host.history.records import Result
from fedps_host.personalizer import Personalizer
from tests.support.searches import ago, results_for, search
from tests.support.topics import CASES, TOPICS, ambiguous_search, history_about, pages


@pytest.fixture
def host(model):
    return Personalizer(None, model)


def test_with_no_history_the_order_is_the_engines(host):
    for word, topic in CASES:
        assert host.rank(ambiguous_search(word, topic)[0]) == list(range(6))


@pytest.mark.parametrize("days", [(1, 2), (3, 9), (20, 45)])
@pytest.mark.parametrize("other_history", [[], history_about("food")], ids=["new", "used"])
def test_a_result_opened_on_two_earlier_days_comes_first(host, days, other_history):
    host.import_searches(
        [*other_history, *(search("q", time=ago(days=d), clicks=[6]) for d in days)]
    )
    assert host.rank(search("q"))[0] == 6


def test_a_page_just_read_loses_ground_and_rises_the_next_day(host, model):
    host.import_searches([search("q", time=ago(days=1, minutes=2), clicks=[2])])
    again = search("q again", results=results_for("q"))
    scores = model.score(host.weights.values, host.example(replace(again, time=ago(days=1))))
    assert scores[2] < scores[3:5].min()
    assert host.rank(again).index(2) < 2


@pytest.mark.parametrize(("word", "topic"), CASES)
@pytest.mark.parametrize(
    "habit",
    [{}, {"times": [ago(minutes=9 - i) for i in range(8)]}, {"ranks": [0] * 8}],
    ids=["over days", "in one sitting", "from the top"],
)
def test_eight_searches_put_the_matching_sense_on_top(host, word, topic, habit):
    host.import_searches(history_about(topic, **habit))
    ambiguous, matching = ambiguous_search(word, topic)
    assert host.rank(ambiguous)[0] in matching


def listed(*texts):
    return [Result(f"https://other-{i}.example/a", text) for i, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("query", "car", "animal"),
    [
        (
            "美洲豹",
            "美洲豹 英國豪華轎車品牌的車型、試駕與報價",
            "美洲豹 叢林裡捕獵的大型貓科野生動物",
        ),
        (
            "jaguar 介绍",
            "Jaguar 豪华 sports car 试驾 and 价格",
            "Jaguar 野生动物 big cat 的 habitat",
        ),
        (
            "jaguar",
            "Jaguar Sportwagen: Autos, Motor, Händler",
            "Jaguar: Raubtier, Tiere im Regenwald",
        ),
        (
            "jaguar",
            "Jaguar: coches deportivos y vehículos",
            "Jaguar: animal salvaje, especie de la selva",
        ),
        (
            "jaguar",
            "Jaguar : voitures de sport, moteur",
            "Jaguar : animal sauvage, espèce de la forêt",
        ),
        ("ягуар", "Ягуар: автомобили, двигатель, седан", "Ягуар: дикое животное, хищник джунглей"),
        ("ジャガー", "ジャガー 高級車と自動車のエンジン", "ジャガー 森林に生息する野生動物"),
    ],
    ids=["traditional", "mixed", "de", "es", "fr", "ru", "ja"],
)
@pytest.mark.parametrize("topic", ["cars", "动物"])
def test_other_scripts_and_languages_personalize_too(host, topic, query, car, animal):
    host.import_searches(history_about(topic))
    results = listed(animal, car) if topic == "cars" else listed(car, animal)
    assert host.rank(search(query, results=results)) == [1, 0]


def test_one_stray_click_barely_moves_other_searches(host):
    host.import_searches([replace(history_about("wildlife")[3], clicks=[7])])
    others = [ambiguous_search(word, topic)[0] for word, topic in CASES]
    without_that_page = [topic for topic in TOPICS if topic != "wildlife"]
    others += [search(pages(topic)[0].title, results=pages(topic)) for topic in without_that_page]
    for other in others:
        order = host.rank(other)
        assert order[0] == 0
        assert max(abs(place - result) for place, result in enumerate(order)) <= 1


def test_a_user_who_always_takes_the_top_result_keeps_the_engines_order(host):
    habit = [s for t in ("cars", "food", "cars", "music") for s in history_about(t, ranks=[0] * 8)]
    host.import_searches(replace(s, time=ago(days=40 - day)) for day, s in enumerate(habit))
    for other in [ambiguous_search("jaguar", "cars")[0], search("bread", results=pages("food"))]:
        assert host.rank(other) == list(range(len(other.results)))


def test_a_site_chosen_again_and_again_rises_for_new_queries(host):
    def with_favourite(query, rank):
        results = results_for(query)
        results[rank] = Result(f"https://favourite.example/{query}", query, f"About {query}.")
        return results

    queries = ["tides", "chess", "visa", "tulips", "mortgage", "origami", "fever", "opera"]
    host.import_searches(
        search(q, time=ago(days=9 - i), results=with_favourite(q, 2 + i % 5), clicks=[2 + i % 5])
        for i, q in enumerate(queries)
    )
    assert host.rank(search("granite", results=with_favourite("granite", 6)))[0] == 6


def test_an_interest_dropped_months_ago_fades(host):
    host.import_searches(history_about("cars", times=[ago(days=210 - i) for i in range(8)]))
    cars_below, cars = ambiguous_search("jaguar", "cars")
    assert host.rank(replace(cars_below, time=ago(days=200)))[0] in cars
    host.import_searches(history_about("food"))
    assert host.rank(cars_below)[0] == 0
    host.import_searches(history_about("wildlife"))
    wildlife_below, wildlife = ambiguous_search("jaguar", "wildlife")
    assert host.rank(wildlife_below)[0] in wildlife


def test_a_navigational_query_keeps_its_obvious_first_result(host):
    host.import_searches(history_about("cars"))
    front_page = Result("https://www.youtube.com/", "YouTube", "Share videos with the world.")
    about_cars = [
        Result(f"{p.url}/video", f"{p.title} on YouTube", p.snippet) for p in pages("cars")
    ]
    assert host.rank(search("youtube", results=[front_page, *about_cars]))[0] == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_year_of_biased_clicks_does_not_lock_in_early_mistakes(host, seed):
    """The user starts by opening a poor result, then clicks by position times real appeal."""
    rng = np.random.default_rng(seed)
    best, mistake = 4, 7
    appeal = np.where(np.arange(10) == best, 6.0, 1.0)
    host.import_searches(search("q", time=ago(days=d), clicks=[mistake]) for d in (366, 367, 368))
    firsts = []
    for day in range(365, 0, -3):
        today = search("q", time=ago(days=day))
        order = host.rank(today)
        odds = appeal[order] / np.arange(1, 11)
        host.record(
            replace(today, order=order, clicks=[int(rng.choice(order, p=odds / odds.sum()))])
        )
        firsts.append(order[0])
    assert firsts[0] == mistake
    assert firsts[-60:].count(best) >= 45
    assert firsts[-60:].count(mistake) <= 3
