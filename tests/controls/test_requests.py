"""The requests behind the popup and the dashboard, to a real host."""

import base64
import re
import time
from importlib import import_module
from pathlib import Path

import msgspec
import pytest

from fedps_host.history.records import Result
from fedps_host.requests import AREAS
from tests.support.histories import files_holding
from tests.support.native_host import NativeHost
from tests.support.searches import ago, as_json, search


@pytest.fixture
def host(home):
    with NativeHost(home) as running:
        yield running


def run(host, task, upload=b""):
    job = host.call("jobs.open")["job"]
    for start in range(0, len(upload), 100_000):
        host.call("jobs.upload", job=job, data=base64.b64encode(upload[start:][:100_000]).decode())
    host.call("jobs.start", job=job, task=task)
    while not {"result", "error"} & (progress := host.call("jobs.progress", job=job)).keys():
        time.sleep(0.02)
    made = b""
    while chunk := host.call("jobs.download", job=job, offset=len(made))["data"]:
        made += base64.b64decode(chunk)
    host.call("jobs.close", job=job)
    return progress, made


def test_files_and_lists_larger_than_a_reply_pass_in_parts(host, home):
    results = [Result(f"https://a.example/{n}/{'xylo' * 600}", "题" * 400) for n in range(8)]
    searches = [
        search(f"q{n}", id=str(n), time=ago(days=1), results=results, clicks=[*range(8)])
        for n in range(70)
    ]
    log = msgspec.json.Encoder().encode_lines(searches)
    assert run(host, {"kind": "import", "name": "log"}, log)[0]["result"]["added"] == 70
    assert run(host, {"kind": "export"})[1] == log

    pages = [host.call("history.list", limit=200)]
    while before := pages[-1]["next"]:
        pages.append(host.call("history.list", limit=200, before=before))
    assert len(pages) > 1
    assert [e["id"] for page in pages for e in page["entries"]] == [s.id for s in searches[::-1]]

    progress, _ = run(host, {"kind": "forget", "selection": {"matching": "xyloxylo"}})
    assert progress["result"]["searches"] == 70
    assert files_holding(home, "xyloxylo") == []


def test_a_failed_job_reports_its_cause(host):
    progress, _ = run(host, {"kind": "restore", "name": "notes.txt"}, b"notes")
    assert progress["error"]["code"] == "bad_input"
    assert "notes.txt" in progress["error"]["message"]


def test_abandoned_jobs_make_room(host):
    first, *_ = (host.call("jobs.open")["job"] for _ in range(6))
    host.send("jobs.progress", job=first)
    assert host.receive()["error"]["code"] == "unknown_job"


@pytest.mark.parametrize("changes", [{"paused": True}, {"engines_off": ["bing"]}])
def test_switched_off_it_neither_ranks_nor_records(host, changes):
    page = as_json(search("q", engine="bing"))
    host.call("rules.set_site", url="https://www.q-0.example/page", action="block")
    assert host.call("search.rank", search=page)["blocked"] == [0]
    host.call("settings.change", changes=changes)
    assert host.call("search.rank", search=page) == {"order": [*range(10)], "blocked": []}
    host.call("search.record", search=page)
    assert host.call("history.list")["total"] == 0


def test_the_reference_names_every_request():
    reference = (Path(__file__).parents[2] / "docs/host-protocol.md").read_text()
    routes = {area: import_module(f"fedps_host.requests.{area}").ROUTES for area in AREAS}
    assert set(re.findall(r"^\| `(\w+\.\w+)`", reference, re.MULTILINE)) == {
        f"{area}.{verb}" for area in routes for verb in routes[area]
    }
