import json
import shutil

import numpy as np
import pytest

from fedps_host.federation import joining
from fedps_host.federation.check import check_server
from fedps_host.federation.connection import Session, server_address
from fedps_host.federation.ledger import epsilon_spent, read_ledger
from fedps_host.federation.sync import sync
from fedps_host.ranking.training import train
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Upload
from tests.support.members import habit, member, publish
from tests.support.native_host import fedps
from tests.support.searches import search, write_log
from tests.support.server import ServerProcess, write_blank_model


@pytest.fixture
def server(tmp_path):
    with ServerProcess(tmp_path / "server", "--cohort", 1) as running:
        yield running


def test_the_commands_from_joining_to_leaving(server, home, tmp_path):
    assert "fedps join" in fedps("sync", check=False).stderr
    assert "invitation" in fedps("join", server.url, check=False).stderr
    fedps("history", "import", write_log(tmp_path / "log.jsonl", habit()))
    assert "stay on this computer" in fedps("join", server.url, "--invite", server.invite()).stdout
    assert json.loads(fedps("sync", "--json").stdout)["contributed"]
    status = json.loads(fedps("status", "--json").stdout)
    assert (status["model_version"], round(status["epsilon_spent"], 1)) == (1, 4.3)
    assert "outcome: applied" in fedps("sync", "--show").stdout
    assert "version 1" in check_server(home)
    assert all(path.stat().st_mode & 0o077 == 0 for path in home.iterdir())
    fedps("leave", "--reset-model")
    assert json.loads(fedps("status", "--json").stdout) == status | {"model_version": 0}
    assert server.status()["clients"] == 0


def test_the_budget_survives_forgetting_leaving_and_rejoining(server, home):
    for contributes in (True, True, True, False):
        personalizer = member(home, server, habit())
        report = sync(personalizer, wait=60)
        assert report.contributed == contributes
        personalizer.forget_all()
        joining.leave(home)
    assert "budget" in report.notes[-1] and 7.9 < epsilon_spent(home) <= 8


def test_online_takes_only_new_searches_and_none_that_the_user_left_out(server, home):
    personalizer = member(home, server, habit(), earlier_history=False)
    assert "there are 0" in sync(personalizer, wait=60).notes[-1]
    for number in range(5):
        personalizer.record(search(f"today {number}", time=None, clicks=[3]))
    assert sync(personalizer, wait=60).contributed
    assert "there are 0" in sync(personalizer, wait=60).notes[-1]


def test_an_upload_is_on_record_before_it_leaves_and_counts_when_abandoned(
    server, home, monkeypatch
):
    personalizer, ask, on_record = member(home, server, habit()), Session.ask, []

    def kill_server_at_upload(session, message, *arguments, **options):
        if isinstance(message, Upload):
            on_record.append(epsilon_spent(home))
            server.kill()
        return ask(session, message, *arguments, **options)

    monkeypatch.setattr(Session, "ask", kill_server_at_upload)
    with pytest.raises(FedpsError, match="Cannot reach"):
        sync(personalizer, wait=60)
    assert on_record == [epsilon_spent(home)] and on_record[0] > 4
    assert [entry.outcome for entry in read_ledger(home).entries] == ["unknown"]


def test_a_client_stays_out_when_the_server_asks_for_too_little_noise(tmp_path, home):
    settings = "[training]\nepsilon = inf"
    with ServerProcess(tmp_path / "server", "--cohort", 1, settings=settings) as server:
        assert "budget" in sync(member(home, server, habit()), wait=60).notes[-1]
    assert epsilon_spent(home) == 0


def taught(personalizer):
    model, examples = personalizer.model, personalizer.examples()
    options = {"epochs": 8, "batch_size": 2, "learning_rate": 0.3, "rng": np.random.default_rng(0)}
    return train(model, model.starter.values, examples, **options)


def test_worse_weights_are_turned_down_but_a_rollback_reaches_the_client(server, home, model):
    personalizer = member(home, server, habit(rank=9), budget=0.1)
    publish(server, taught(personalizer))
    assert sync(personalizer, wait=0).model_version == 1
    for worse in (model.starter.values, np.full_like(model.starter.values, 1e30)):
        publish(server, worse)
        report = sync(personalizer, wait=0)
        assert report.model_version == 1 and "clearly worse" in report.notes[0]
    publish(server, np.full_like(model.starter.values, np.nan))
    with pytest.raises(FedpsError, match="finite"):
        sync(personalizer, wait=0)
    server.command("rollback", "--to", 0)
    # The client was away, and next hears of a version that follows the rollback.
    publish(server, model.starter.values)
    assert sync(personalizer, wait=0).model_version == 5
    server.command("rollback")
    assert sync(personalizer, wait=0).model_version == 0


def test_with_a_model_it_cannot_run_the_host_keeps_its_own_and_both_say_so(tmp_path, home, model):
    with ServerProcess(tmp_path / "server", "--model", write_blank_model(tmp_path / "m")) as server:
        personalizer = member(home, server, habit())
        with pytest.raises(FedpsError, match="operator must upgrade"):
            sync(personalizer, wait=0)
        assert "must upgrade" in server.events("a client cannot run the model")[0]["advice"]
    assert personalizer.weights.identity == model.identity


def test_a_download_that_fails_its_hash_is_not_used(server, home):
    personalizer = member(home, server)
    with server.database() as database:
        database.execute("UPDATE files SET data = zeroblob(length(data)) WHERE length(data) > 9999")
    with pytest.raises(FedpsError, match="hash"):
        sync(personalizer, wait=0)


def test_a_server_refuses_a_model_folder_that_fails_its_hashes(tmp_path, server, model):
    folder = shutil.copytree(model.folder, tmp_path / "model")
    (folder / "vocabulary.json").write_text("{}")
    other = ServerProcess(tmp_path / "other")
    assert "hashes" in other.command("run", "--port", 0, "--model", folder, check=False).stderr


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" https://fedps.example.org/team/ ", "wss://fedps.example.org/team"),
        ("fedps.example.org:8443", "wss://fedps.example.org:8443"),
        ("localhost:8765", "ws://localhost:8765"),
        ("WS://[::1]:8765/", "ws://[::1]:8765"),
    ],
)
def test_addresses_as_people_type_them(typed, stored):
    assert server_address(typed) == stored


@pytest.mark.parametrize(
    "typed",
    [
        *("ws://fedps.example.org", "http://192.0.2.1", "ws://127.0.0.1.example.org"),
        *("ws://localhost@fedps.example.org", "", "ftp://a.example", "wss://a:port", "wss://a..b"),
    ],
)
def test_unencrypted_and_malformed_addresses_are_refused(typed):
    with pytest.raises(FedpsError, match=r"wss://"):
        server_address(typed)
