"""A real server and real hosts, which sync by themselves."""

from contextlib import ExitStack

import numpy as np
import psutil
import pytest

from fedps_host.federation.joining import join
from fedps_host.federation.ledger import epsilon_spent
from fedps_host.personalizer import Personalizer
from tests.support.browsers import Chromium
from tests.support.members import habit, member
from tests.support.native_host import NativeHost
from tests.support.result_pages import numbered_results, search_bing
from tests.support.searches import as_json, search
from tests.support.server import ServerProcess, eventually
from tests.support.web import Web


@pytest.mark.parametrize("schedule", ["online", "rounds", "periodic"])
def test_twelve_hosts_make_a_model_and_rank_with_it(tmp_path, schedule, model):
    # Less noise and a longer step make what one step learns show in an order.
    settings = "[training]\nrounds = 1\nclip = 3\nlearning_rate = 1\nmax_step = 9\nepsilon = 20"
    options = "--schedule", schedule, "--cohort", 12
    with (
        ServerProcess(tmp_path / "server", *options, settings=settings) as server,
        ExitStack() as s,
    ):
        folders = [tmp_path / f"host-{number}" for number in range(12)]
        members = [
            member(folder, server, habit(folder.name, rank=9), budget=20) for folder in folders
        ]
        hosts = [s.enter_context(NativeHost(folder)) for folder in folders]
        for host in hosts:
            host.call("host.hello")
        eventually(lambda: all(each.weights.version == 1 for each in members), 280)
        assert server.status()["steps"][0]["uploads"] == 12
        trained, probe = server.values(), search("something new")
        for folder, each, host in zip(folders, members, hosts, strict=True):
            assert np.array_equal(each.weights.values, trained)
            assert 0 < epsilon_spent(folder) <= 20
            before, after = (
                model.order(values, each.example(probe))
                for values in (model.starter.values, trained)
            )
            assert host.call("search.rank", search=as_json(probe))["order"] == after != before


def test_clicks_in_a_browser_become_a_new_model_version(tmp_path):
    with (
        ServerProcess(tmp_path / "server", "--cohort", 1) as server,
        Web() as web,
        Chromium(tmp_path / "user", web) as browser,
    ):
        for number in range(5):
            search_bing(browser, f"topic {number}", numbered_results(6, f"Topic {number}"))
            browser.click("li.b_algo:last-child h2 a")
            eventually(lambda n=number: sum(bool(s.clicks) for s in browser.searches()) > n)
        browser.fedps("join", server.url, "--invite", server.invite())
        search_bing(browser, "one more", numbered_results(6))
        personalizer = Personalizer(browser.data_folder)
        eventually(lambda: personalizer.weights.version == 1, 120)
        assert server.status()["model_version"] == 1


def test_one_host_syncs_at_low_priority_and_its_child_ends_with_it(tmp_path, home):
    with ServerProcess(tmp_path / "server", "--cohort", 2) as server, NativeHost(home) as second:
        Personalizer(home).import_searches(habit())
        with NativeHost(home) as first:
            request = {"url": server.url, "invite": server.invite(), "earlier_history": True}
            assert first.call("federation.join", **request)["server"] == server.url
            eventually(lambda: server.metric("fedps_clients_ready") == 1, 120)
            second.call("host.hello")
            second.call("search.record", search=as_json(search("first", clicks=[1])))
            (child,) = psutil.Process(first.process.pid).children()
            assert child.nice() == 19
            assert not psutil.Process(second.process.pid).children()
        eventually(lambda: server.metric("fedps_clients_ready") == 0)
        second.call("search.record", search=as_json(search("second", clicks=[1])))
        eventually(lambda: server.metric("fedps_clients_ready") == 1, 120)
        assert second.call("federation.leave")["server"] is None
        eventually(lambda: not psutil.Process(second.process.pid).children())
        assert server.metric("fedps_clients_enrolled") == 0


def test_a_host_comes_back_by_itself_after_the_server_restarts(tmp_path, home):
    with ServerProcess(tmp_path / "server", "--cohort", 1) as server, NativeHost(home) as host:
        Personalizer(home).import_searches(habit())
        join(home, server.url, server.invite(), earlier_history=True)
        server.kill()
        host.call("host.hello")
        eventually(lambda: host.call("federation.status")["failing"], 120)
        assert "Cannot reach" in host.call("federation.status")["note"]
        server.start()
        eventually(lambda: host.call("federation.status")["model_version"] == 1, 120)
        assert [sent["outcome"] for sent in host.call("federation.status")["uploads"]] == [
            "applied"
        ]
