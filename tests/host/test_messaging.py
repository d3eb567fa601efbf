import json
import os
import shutil
import struct
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fedps_host.framing import MAX_REQUEST_BYTES
from tests.support.native_host import NativeHost, fedps, frame
from tests.support.searches import ago, as_json, search


def record(host, **fields):
    return host.call("search.record", search=as_json(search("jaguar", **fields)))


def rank(host):
    return host.call("search.rank", search=as_json(search("jaguar")))["order"]


def stored(folder):
    lines = fedps("history", "export", folder=folder).stdout.splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with NativeHost(tmp_path_factory.mktemp("host")) as running:
        yield running


def test_what_was_learned_survives_a_restart(home):
    with NativeHost(home) as host:
        assert rank(host) == list(range(10))
        for days in (1, 2):
            record(host, time=ago(days=days), clicks=[6])
    with NativeHost(home) as host:
        assert rank(host)[0] == 6
    assert len(stored(home)) == 2


def test_recording_again_merges_the_clicks(home):
    with NativeHost(home) as host:
        for clicks in ([], [3], [5], [3]):
            record(host, id="one", clicks=clicks)
    assert [line["clicks"] for line in stored(home)] == [[3, 5]]


def request(request_type, **fields):
    return json.dumps({"id": 0, "type": request_type, **fields}).encode()


@pytest.mark.parametrize(
    ("payload", "code", "cause"),
    [
        (b"", "malformed", "truncated"),
        (b"{not json", "malformed", "JSON is malformed"),
        (b'{"id": 0, "type": "\xff"}', "malformed", "UTF-8"),
        (b"[1]", "malformed", "Expected `object`"),
        (b'{"x": ' + b"[" * 100_000, "malformed", "recursion"),
        (request("os.system"), "unknown_request", "os.system"),
        (request("search.rank"), "malformed", "search"),
        (
            request("search.record", search={"query": "q", "results": [], "clicks": [0]}),
            "malformed",
            "only 0 results",
        ),
        (b" " * (MAX_REQUEST_BYTES + 1), "too_large", "limit"),
    ],
    ids=range(9),
)
def test_a_bad_message_gets_an_error_and_the_next_is_served(host, payload, code, cause):
    host.write(frame(payload))
    error = host.receive()["error"]
    assert error["code"] == code
    assert cause in error["message"]
    assert rank(host) == list(range(10))


@pytest.mark.parametrize("tail", [b"\x01\x00", struct.pack("=I", 100) + b"{"])
def test_a_truncated_message_loses_nothing(home, tail):
    with NativeHost(home) as host:
        host.send("search.record", search=as_json(search("kept")))
        host.write(tail)
        host.process.stdin.close()
        replies = list(iter(host.receive, None))
    assert [r["error"]["code"] for r in replies if "error" in r] == ["truncated"]
    assert [line["query"] for line in stored(home)] == ["kept"]


TEXT = st.text(st.characters(codec="utf-8"), max_size=30)
RESULTS = st.lists(st.fixed_dictionaries({"url": TEXT, "title": TEXT, "snippet": TEXT}), max_size=6)


@settings(max_examples=60)
@given(TEXT, RESULTS, st.data())
def test_any_search_is_recorded_and_ranked(odd_host, query, results, data):
    indexes = list(range(len(results)))
    odd = {"query": query, "results": results}
    assert sorted(odd_host.call("search.rank", search=odd)["order"]) == indexes
    shown = data.draw(st.permutations(indexes))[: data.draw(st.integers(0, 6))]
    clicks = data.draw(st.lists(st.sampled_from(indexes), max_size=3)) if results else []
    odd_host.call("search.record", search={**odd, "order": shown, "clicks": clicks})


@pytest.fixture(scope="module")
def odd_host(tmp_path_factory):
    with NativeHost(tmp_path_factory.mktemp("odd")) as running:
        yield running


@given(st.binary(max_size=40), st.integers(0, 200))
def test_a_mutated_request_never_breaks_the_host(host, noise, place):
    valid = request("search.rank", search=as_json(search("q", results=[])))
    host.write(frame(valid[:place] + noise + valid[place:]))
    reply = host.receive()
    assert "ok" in reply or reply["error"]["code"] != "internal"


def test_a_host_left_running_keeps_to_itself(tmp_path, home):
    """onnxruntime would send telemetry and write a device id, if the host did not stop it."""
    assert shutil.which("strace"), "this test needs strace"
    trace, user = tmp_path / "trace", tmp_path / "user"
    user.mkdir()
    wrapper = ["strace", "-f", "-qq", "-o", trace, "-e", "trace=network,openat,creat,mkdir,mkdirat"]
    bare = {"PATH": os.environ["PATH"], "HOME": str(user), "PYTHONDONTWRITEBYTECODE": "1"}
    with NativeHost(home, wrapper=wrapper, env=bare) as host:
        host.call("host.hello")
        record(host, time=ago(days=1), clicks=[6])
        rank(host)
        time.sleep(15)
    calls = trace.read_text().splitlines()
    writes = [c for c in calls if any(w in c for w in ("O_WRONLY", "O_RDWR", "creat(", "mkdir"))]
    assert writes and [call for call in writes if str(home) not in call] == []
    assert [call for call in calls if "socket(" in call or "connect(" in call] == []
    assert list(user.iterdir()) == []
    assert {path.stat().st_mode & 0o077 for path in [home, *home.rglob("*")]} == {0}
