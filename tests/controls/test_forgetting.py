from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fedps_host.controls.exclusions import BLANK
from fedps_host.controls.forgetting import Forgotten, Selection, forget
from fedps_host.controls.interests import remove_interests
from fedps_host.controls.recording import record_page
from fedps_host.controls.settings import change_settings
from fedps_host.history import text
from fedps_host.history.records import Result
from fedps_host.storage import erasable
from fedps_protocol.errors import FedpsError
from tests.support.histories import CATS, JAGUAR, files_holding, queries, scores, topic_searches
from tests.support.searches import ago, search

KEPT = topic_searches(CATS)
PROBES = [search("jaguar", results=JAGUAR), search("zebra")]


def secret(query="zebra", **result):
    results = [*JAGUAR, Result(**{"url": "https://other.example/"} | result)]
    return search(query, id="secret", time=ago(hours=5), results=results, clicks=[1])


@pytest.fixture(params=["rewritten", "too large to rewrite"])
def any_size(request, monkeypatch):
    if request.param != "rewritten":
        monkeypatch.setattr(erasable, "_SMALL_FILE_BYTES", 0)


@pytest.mark.parametrize(
    ("doomed", "selection", "word"),
    [
        (secret("Xylophobia help"), Selection(matching="xyloPHOBIA"), "xylophobia"),
        (secret(snippet="On xylophobia\n  now"), Selection(matching="phobia now"), "xylophobia"),
        (secret(title="ＸＹＬＯ"), Selection(matching="xylo"), "ＸＹＬＯ"),
        (
            secret(url="https://a.example/%E7%A7%98%E5%AF%86"),
            Selection(matching="秘密"),
            "%E7%A7%98",
        ),
        (secret("我的秘密"), Selection(matching="秘密"), "秘密"),
        (secret("xylophobia"), Selection(ids=["secret"]), "xylophobia"),
        (secret("xylophobia"), Selection(since=ago(days=1)), "xylophobia"),
        (secret("xylophobia"), Selection(site="www.used.example"), "used.example"),
    ],
)
@pytest.mark.usefixtures("any_size")
def test_nothing_is_left(personalizer, home, profile_of, doomed, selection, word):
    personalizer.import_searches(KEPT[:5])
    personalizer.record(replace(doomed, clicks=None))
    personalizer.record(doomed)
    personalizer.import_searches(KEPT[5:])
    assert files_holding(home, word)
    assert scores(personalizer, PROBES) != scores(profile_of(KEPT), PROBES)

    assert forget(personalizer, selection, dry_run=True) == Forgotten(1)
    assert files_holding(home, word)
    assert forget(personalizer, selection) == Forgotten(1)
    assert files_holding(home, word) == []
    assert scores(personalizer, PROBES) == scores(profile_of(KEPT), PROBES)


@pytest.mark.usefixtures("any_size")
def test_a_site_that_was_only_listed_goes_without_its_search(personalizer, home, profile_of):
    personalizer.import_searches([*KEPT, listed := secret()])
    assert forget(personalizer, Selection(site="motors.example")) == Forgotten(0, trimmed=1)
    assert files_holding(home, "motors.example") == files_holding(home, "luxury cars") == []
    trimmed = replace(listed, results=[BLANK, *listed.results[1:]])
    assert scores(personalizer, PROBES) == scores(profile_of([*KEPT, trimmed]), PROBES)


def test_conditions_narrow_each_other(personalizer):
    personalizer.import_searches(
        search(q, time=ago(days=n)) for n in (1, 3, 5) for q in ("ox", "yak")
    )
    forget(personalizer, Selection(matching="yak", since=ago(days=4), until=ago(days=1)))
    assert queries(personalizer) == ["ox", "yak", "ox", "ox", "yak"]


@pytest.mark.parametrize(
    "selection",
    [
        Selection(),
        Selection(matching=" "),
        Selection(site=""),
        Selection(all=True, matching="a"),
        Selection(since=ago(days=1), until=ago(days=2)),
    ],
)
def test_an_unclear_request_forgets_nothing(personalizer, selection):
    personalizer.import_searches(KEPT)
    with pytest.raises(FedpsError):
        forget(personalizer, selection)
    assert personalizer.history.count() == len(KEPT)


@pytest.mark.parametrize("selection", [Selection(all=True), Selection(matching="leopard")])
def test_a_removed_interest_keeps_no_forgotten_word(personalizer, home, selection):
    personalizer.import_searches(KEPT)
    remove_interests(personalizer, [["leopard", "cats"]])
    forget(personalizer, selection)
    assert files_holding(home, "leopard") == []


@settings(max_examples=200)
@given(st.text(min_size=1, max_size=60), st.data())
def test_a_signature_never_hides_a_match(title, data):
    page = search("q", results=[Result("https://a.example/", title)])
    start = data.draw(st.integers(0, len(text.plain(title))))
    phrase = text.plain(title)[start : start + data.draw(st.integers(1, 12))]
    assert text.may_hold([text.signature(page)], phrase).all()


def test_retention_forgets_what_has_grown_too_old(personalizer, home):
    now = datetime.now(UTC)
    ages = {"xylophobia": 32, "recent": 29}
    personalizer.import_searches(search(q, time=now - timedelta(days=n)) for q, n in ages.items())
    change_settings(personalizer.settings, {"retention_days": 30})
    personalizer.prepare()
    assert queries(personalizer) == ["recent"]
    assert files_holding(home, "xylophobia") == []


@pytest.mark.parametrize(
    ("query", "recorded"),
    [
        ("Taxes due", False),
        ("syntax", True),
        ("北京医院排名", False),
        ("北京tax", False),
        ("site:clinic.example hours", False),
        ("myclinic.example", True),
    ],
)
def test_queries_never_to_record(personalizer, query, recorded):
    never = {"never_words": ["TAX", "医院"], "never_sites": ["https://www.clinic.example/a"]}
    change_settings(personalizer.settings, never)
    record_page(personalizer, search(query, results=JAGUAR))
    assert bool(personalizer.history.count()) == recorded


def test_opening_a_site_never_to_record_takes_its_search_away(personalizer, home):
    change_settings(personalizer.settings, {"never_sites": ["used.example"]})
    record_page(personalizer, replace(secret("xylophobia"), clicks=[]))
    assert personalizer.history.find("secret").search.results[1] == BLANK
    assert files_holding(home, "used.example/jaguar") == []
    record_page(personalizer, secret("xylophobia"))
    assert files_holding(home, "xylophobia") == []
