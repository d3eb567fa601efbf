import asyncio
import hashlib
import json
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import PART_BYTES, Offer
from fedps_server.settings import Settings, load_settings
from fedps_server.storage import enrolment
from fedps_server.storage.database import DATABASE_FILE, Database
from tests.support.server import ServerProcess, fedps_server
from tests.support.stand_ins import StandIn, at_stage, in_event_loop, one_step, stand_ins


async def check_in(client):
    answer = await (await client.connect()).check_in()
    await client.close()
    return answer


@in_event_loop
async def test_invitations_are_capped_and_credentials_can_be_revoked(start_server):
    server = start_server()
    code = server.command("invite").stdout
    first, second = StandIn(server.url, code.upper()), StandIn(server.url, code)
    assert (await check_in(first)).client == (await check_in(first)).client == 1
    assert (await check_in(second)).code == "bad_invitation"
    second.invitation = server.command("invite", "--uses", 5).stdout
    assert isinstance(await check_in(second), Offer)
    server.command("revoke", "--invitation", second.invitation)
    assert (await check_in(StandIn(server.url, second.invitation))).code == "bad_invitation"
    waiting = asyncio.create_task((await first.connect()).apply())
    while not server.metric("fedps_clients_ready"):
        await asyncio.sleep(0.01)
    server.command("revoke", 1)
    assert (await waiting).code == (await check_in(first)).code == "revoked"
    stored = b"".join(path.read_bytes() for path in server.folder.iterdir())
    assert first.credential not in stored and code.strip().encode() not in stored


def test_an_invitation_expires(tmp_path):
    database = Database(tmp_path, create=True)
    code = enrolment.invite(database, uses=2, expires=100)
    assert enrolment.authenticate(database, b"a", code, 99) == 1
    with pytest.raises(FedpsError, match="expired"):
        enrolment.authenticate(database, b"b", code, 101)


@in_event_loop
async def test_releases_come_at_an_interval_and_check_ins_are_jittered(start_server):
    server = start_server("--cohort", 1, settings="[model]\nrelease_minutes = 60")
    clients = await stand_ins(server, 1)
    for _ in range(3):
        await one_step(clients)
    offers, status = [await check_in(clients[0]) for _ in range(5)], server.status()
    assert (offers[0].release.version, status["model_version"], status["latest_version"]) == (
        1,
        1,
        3,
    )
    assert len({offer.check_in_seconds for offer in offers}) == 5


@in_event_loop
async def test_downloads_are_cacheable_and_the_rest_is_not_public(start_server):
    server = start_server(size=100_000)
    file = (await check_in(StandIn(server.url, server.invite()))).release.weights
    parts = [server.get(f"/files/{file.sha256}/{n}") for n in range(file.size // PART_BYTES + 2)]
    assert [part.status for part in parts] == [200, 200, 404]
    assert "immutable" in parts[0].headers["Cache-Control"]
    assert hashlib.sha256(parts[0].read() + parts[1].read()).hexdigest() == file.sha256
    assert server.get("/health").status == 200
    for path in ("/", "/status", "/metrics"):
        tries = [server.get(path, password=p).status for p in (None, "guess", server.password)]
        assert tries == [401, 401, 200]
    assert server.command("password").stdout.strip() == server.password
    assert server.metric("fedps_clients_enrolled") == 1


@in_event_loop
async def test_a_rollback_discards_the_step_in_flight_and_reuses_no_number(start_server):
    server = start_server("--cohort", 1)
    clients = await stand_ins(server, 1)
    assert "no earlier release" in server.command("rollback", check=False).stderr
    for _ in range(2):
        await one_step(clients)

    async def roll_back(upload):
        server.command("rollback")
        return upload

    (ending,) = await one_step(clients, {0: at_stage("upload", roll_back)})
    assert "discarded" in ending.message
    release = (await check_in(clients[0])).release
    assert (release.version, release.withdrawn) == (1, [(2, 2)])
    await one_step(clients)
    assert server.status()["model_version"] == 3
    assert server.values() == pytest.approx(0.02, abs=1e-3)


@in_event_loop
async def test_periodic_retraining_starts_again_and_releases_only_its_result(start_server):
    training = 'epsilon = inf\nperiodic_mode = "retrain"\nrounds = 2\nperiod_days = 1e-6'
    server = start_server("--schedule", "periodic", "--cohort", 1, training=training)
    clients, released = await stand_ins(server, 1), []
    for _ in range(4):
        while not (await check_in(clients[0])).terms:
            await asyncio.sleep(0.3)
        await one_step(clients)
        released.append(server.metric("fedps_model_version"))
    assert released == [0, 2, 2, 4]
    assert server.values() == pytest.approx(0.02, abs=1e-3)


@in_event_loop
async def test_a_random_start_is_trained_from_but_never_released(start_server):
    server = start_server("--start", "random", "--cohort", 1)
    start, clients = server.values(), await stand_ins(server, 1)
    assert start.std() > 0.1 and (await check_in(clients[0])).release.version == 0
    server.stop()
    server.options = ("--cohort", 1)
    server.start()
    await one_step(clients)
    assert server.values() == pytest.approx(start + 0.01, abs=1e-3)


@in_event_loop
async def test_a_backup_of_a_running_server_restores_clients_and_model(start_server, tmp_path):
    server = start_server("--cohort", 1)
    (client,) = await stand_ins(server, 1)
    await one_step([client])
    server.command("backup", backup := tmp_path / "copy.sqlite3")
    assert "already holds" in server.command("restore", backup, check=False).stderr
    assert "is running" in server.command("run", "--port", 0, check=False).stderr
    wrong = fedps_server("restore", "--data", tmp_path / "new", server.log_path, check=False)
    assert "not a usable backup" in wrong.stderr
    fedps_server("restore", "--data", tmp_path / "new", backup)
    with ServerProcess(tmp_path / "new") as restored:
        client.url, client.invitation = restored.url, None
        assert (await check_in(client)).release.version == 1
    files = [backup, *restored.folder.iterdir()]
    assert all(path.stat().st_mode & 0o077 == 0 for path in files)


def test_the_first_stored_format_opens_and_a_newer_one_is_left_alone(tmp_path):
    path = tmp_path / DATABASE_FILE
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((Path(__file__).parent / "format-1.sql").read_text())
    with ServerProcess(tmp_path) as server:
        status = server.status()
        assert (status["model_version"], status["clients"], len(status["steps"])) == (1, 2, 2)
        assert server.values() == pytest.approx(0.01, abs=1e-3)
        assert len(json.loads(server.command("clients", "--json").stdout)) == 2
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    assert "upgrade" in server.command("run", "--port", 0, check=False).stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[training]\ncohrt = 3", "unknown field `cohrt`"),
        ("[training]\ncohort = 0", r"\$.training.cohort"),
        ('[training]\nschedule = "daily"', "daily"),
        ("[training\n", "line 1"),
        ("cohort = 3", "unknown field `cohort`"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, complaint):
    (path := tmp_path / "server.toml").write_text(text)
    with pytest.raises(FedpsError, match=complaint):
        load_settings(path, {})


def test_settings_as_windows_saves_them_with_options_on_top(tmp_path):
    text = '\ufeff[training]\r\ncohort = 3\r\nepochs = 4\r\n[network]\r\ntls_key = "key.pem"\r\n'
    (path := tmp_path / "server.toml").write_bytes(text.encode())
    settings = load_settings(path, {"training": {"cohort": 5, "epochs": None}})
    assert (settings.training.cohort, settings.training.epochs) == (5, 4)
    assert settings.network.tls_key == str(tmp_path / "key.pem")


def test_the_sample_settings_file_states_the_defaults():
    sample = Path(__file__).parents[2] / "deploy/server.toml"
    assert msgspec.convert(tomllib.loads(sample.read_text()), Settings) == Settings()
