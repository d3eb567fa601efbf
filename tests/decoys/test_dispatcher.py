import json
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from fedps_host.controls.forgetting import Selection, forget
from fedps_host.controls.settings import change_settings
from fedps_host.decoys import dispatcher as dispatching
from fedps_host.decoys import schedule
from fedps_host.decoys.dispatcher import Dispatcher
from fedps_host.profile.ages import DAY
from fedps_protocol.errors import FedpsError
from tests.support.native_host import NativeHost, fedps
from tests.support.searches import search

QUERY = "zanzibar honeymoon villas"


@pytest.fixture
def dispatcher(personalizer):
    dispatcher = Dispatcher(personalizer)
    dispatcher.change({"enabled": True})
    return dispatcher


def send(dispatcher, query=QUERY, engine="bing"):
    return dispatcher.plan(query, engine, together=True)


def on_disk(folder, text):
    return any(text.encode() in file.read_bytes() for file in folder.iterdir() if file.is_file())


def test_nothing_is_planned_or_stored_before_consent(personalizer, home):
    plan = Dispatcher(personalizer).plan(QUERY, "bing", together=True)
    assert (plan.refusal, plan.decoys) == ("off", [])
    assert not on_disk(home, "zanzibar")


@pytest.mark.parametrize(
    "changes, refusal",
    [
        ({"paused": True}, "paused"),
        ({"engines_off": ["bing"]}, "paused"),
        ({"never_words": ["honeymoon"]}, "never_recorded"),
    ],
)
def test_the_users_controls_hold_for_decoys(dispatcher, personalizer, home, changes, refusal):
    change_settings(personalizer.settings, changes)
    assert send(dispatcher).refusal == dispatcher.check(QUERY, "bing") == refusal
    assert not on_disk(home, "zanzibar")


def test_checking_a_query_leaves_no_trace_of_it(dispatcher, home):
    assert dispatcher.check(QUERY, "bing") is None
    assert dispatcher.check("погода", "bing") == "language"
    assert not on_disk(home, "zanzibar") and dispatcher.status().used_today == 0


def test_only_decoys_that_left_are_listed_and_none_enters_the_history(dispatcher, personalizer):
    plan = dispatcher.plan(QUERY, "bing", together=False)
    assert dispatcher.release(plan.number, 1) and not dispatcher.release(plan.number, 3)
    assert [decoy.query for decoy in dispatcher.store.sent()] == [plan.decoys[1].query]
    assert personalizer.history.count() == 0


@pytest.mark.parametrize(
    "stop",
    [
        lambda dispatcher, _: dispatcher.change({"enabled": False}),
        lambda dispatcher, _: dispatcher.rest("bing"),
        lambda _, personalizer: change_settings(personalizer.settings, {"paused": True}),
        lambda _, personalizer: personalizer.forget_all(),
    ],
    ids=["off", "captcha", "paused", "forgotten"],
)
def test_a_waiting_decoy_can_still_be_stopped(dispatcher, personalizer, stop):
    plan = dispatcher.plan(QUERY, "bing", together=False)
    stop(dispatcher, personalizer)
    assert not dispatcher.release(plan.number, 0)


def test_the_cap_outlasts_forgetting_but_not_the_day(dispatcher, personalizer):
    dispatcher.change({"daily_cap": 7})
    assert [len(send(dispatcher).decoys) for _ in range(3)] == [3, 3, 0]
    personalizer.forget_all()
    assert send(dispatcher).refusal == "cap"
    personalizer.database.set_state("decoys_used", "2020-01-01 7")
    assert len(send(dispatcher).decoys) == 3


def test_an_engine_rests_for_a_day_and_alone(dispatcher, monkeypatch):
    dispatcher.rest("bing")
    assert send(dispatcher).refusal == "resting"
    assert send(dispatcher, engine="google").decoys
    tomorrow = dispatching._now() + DAY
    monkeypatch.setattr(dispatching, "_now", lambda: tomorrow)
    assert send(dispatcher).decoys


@pytest.mark.parametrize(
    "selection",
    [
        Selection(all=True),
        Selection(matching="Zanzibar"),
        Selection(since=datetime.now(UTC) - timedelta(hours=1)),
        Selection(ids=["recorded"]),
    ],
    ids=["all", "text", "period", "search"],
)
def test_forgetting_takes_the_decoys_off_the_disk(dispatcher, personalizer, home, selection):
    texts = ["zanzibar", *(decoy.query for decoy in send(dispatcher).decoys)]
    if selection.ids:
        personalizer.record(search(QUERY, id="recorded"))
    assert all(on_disk(home, text) for text in texts)
    forget(personalizer, selection)
    assert not [text for text in texts if on_disk(home, text)]
    assert dispatcher.status().sent == 0


@pytest.mark.parametrize("changes", [{"count": 0}, {"count": 8}, {"enabled": "yes"}, {"cap": 5}])
def test_bad_settings_are_refused_by_name(dispatcher, changes):
    with pytest.raises(FedpsError, match=next(iter(changes))):
        dispatcher.change(changes)


def test_the_real_query_takes_every_turn_equally_often():
    chance = Random(0)
    plans = [schedule.together(3, chance) for _ in range(4000)]
    turns = Counter(sum(turn < plan.real for turn in plan.decoys) for plan in plans)
    assert sorted(turns) == [0, 1, 2, 3] and max(plan.real for plan in plans) <= 120
    assert all(900 < count < 1100 for count in turns.values())


def test_a_new_host_repeats_the_decoys_and_the_command_line_lists_them(home):
    def plan(host):
        return host.call("decoys.plan", query=QUERY, engine="bing")

    with NativeHost(home) as host:
        host.call("decoys.change", changes={"enabled": True})
        first = plan(host)
        assert host.call("decoys.release", number=first["number"], index=0) == {"allowed": True}
    queries = [decoy["query"] for decoy in first["decoys"]]
    assert len({decoy["after_ms"] for decoy in first["decoys"]}) > 1
    assert fedps("decoys", "preview", QUERY).stdout.splitlines() == queries
    assert [decoy["query"] for decoy in json.loads(fedps("decoys", "list", "--json").stdout)] == [
        queries[0]
    ]
    fedps("decoys", "set", "-k", 2)
    with NativeHost(home) as host:
        assert [decoy["query"] for decoy in plan(host)["decoys"]] == queries[:2]
        fedps("decoys", "off")
        assert plan(host)["refusal"] == "off"


def test_the_generator_is_not_loaded_until_decoys_are_on():
    script = """import sys, fedps_host.main, fedps_host.requests.search, fedps_host.requests.decoys
sys.exit("fedps_host.decoys.generator" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
