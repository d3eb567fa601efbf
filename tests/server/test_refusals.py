"""A client that misbehaves is refused, and the others' step goes on."""

import asyncio
import os
import socket
from contextlib import ExitStack

import pytest
from msgspec.structs import replace
from websockets import ConnectionClosed, InvalidStatus

from fedps_protocol.messages import Apply, Hello, Offer, Outcome, Upload
from fedps_server.network.limits import SILENT_CONNECTIONS_PER_ADDRESS
from tests.support.server import eventually
from tests.support.stand_ins import StandIn, at_stage, hang_up, in_event_loop, one_step, stand_ins


@in_event_loop
async def test_misbehaviour_in_a_step_harms_nobody_else(start_server):
    server = start_server("--cohort", 4, training="epsilon = inf\ndeadline_seconds = 4")
    clients, seen = await stand_ins(server, 4), []
    clients[0].update = 0.5

    async def remember(upload):
        seen.append(upload)
        return upload

    def send(make):
        return lambda reply: asyncio.sleep(0, make(reply))

    await one_step(clients, {0: at_stage("upload", remember)})
    faults = {
        "malformed": ("upload", send(lambda _: b"\xc1 nonsense"), "malformed"),
        "text": ("shares", send(lambda _: "hello"), "binary"),
        "replayed": ("upload", send(lambda _: seen[0]), "another step"),
        "short": ("upload", send(lambda upload: replace(upload, masked=b"123")), "3 bytes"),
        "out of turn": ("keys", send(lambda keys: Upload(keys.step, b"")), "out of turn"),
        "unusable key": ("keys", send(lambda keys: replace(keys, masking=bytes(32))), "not usable"),
        "no shares": ("shares", send(lambda shares: replace(shares, sealed_for={})), "neighbours"),
        "late": ("upload", lambda _: clients[0].receive(), "deadline"),
        "gone": ("upload", hang_up, None),
        "oversized": ("upload", send(lambda upload: replace(upload, masked=bytes(10**6))), None),
    }
    for name, (stage, action, complaint) in faults.items():
        before = server.values()
        endings = await one_step(clients, {0: at_stage(stage, action)})
        assert all(ending.applied for ending in endings[1:]), name
        assert server.values() == pytest.approx(before + 0.01, abs=1e-3), name
        if complaint:
            eventually(lambda c=complaint: c in server.events("refused")[-1]["reason"])


@in_event_loop
async def test_a_spoiled_sum_is_rejected_and_its_common_member_can_be_found(start_server):
    server = start_server("--cohort", 3, size=500)
    clients = await stand_ins(server, 5, size=500)

    async def spoil(upload):
        return replace(upload, masked=os.urandom(len(upload.masked)))

    for others in (clients[:2], clients[2:4]):
        endings = await one_step([clients[4], *others], {0: at_stage("upload", spoil)})
        assert all("rejected" in ending.message for ending in endings)
    assert not server.values().any()
    suspect = server.command("clients").stdout.splitlines()[1].split()
    assert (suspect[0], suspect[3:5]) == (str(clients[4].id), ["2", "2"])
    assert len(server.command("clients", "--step", 1).stdout.splitlines()) == 4


@in_event_loop
async def test_too_many_dropouts_abandon_the_step(start_server):
    server = start_server("--cohort", 4)
    leave = at_stage("upload", hang_up)
    endings = await one_step(await stand_ins(server, 4), {0: leave, 1: leave})
    assert endings[2] == Outcome(False, endings[2].message) and "abandoned" in endings[2].message
    assert server.status()["model_version"] == 0


@in_event_loop
async def test_bad_openings_are_refused(start_server):
    server = start_server(settings="[limits]\nsilence_seconds = 2")
    stranger = StandIn(server.url)
    for opening, code in [
        (Apply("0" * 64, 1.0), "unauthenticated"),
        (Hello(1, "0.1.0", os.urandom(32)), "unauthenticated"),
        (Hello(1, "0.1.0", os.urandom(32), "guess"), "bad_invitation"),
        (b"", "bad_message"),
    ]:
        assert (await (await stranger.connect()).ask(opening)).code == code
    for protocol, who in [(0, "The client must upgrade"), (2, "operator must upgrade")]:
        refusal = await (await stranger.connect()).ask(Hello(protocol, "9", os.urandom(32)))
        assert who in refusal.message and who in server.events("refused")[-1]["reason"]
    with pytest.raises(ConnectionClosed, match="too big"):
        await (await stranger.connect()).ask(bytes(5000))
    with pytest.raises(InvalidStatus, match="403"):
        await stranger.connect(origin="https://page.example")
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as dawdler:
        dawdler.sendall(b"GET /sync HTTP/1.1\r\n")
        assert (await (await stranger.connect()).receive()).code == "slow"
        assert dawdler.recv(1) == b""


@in_event_loop
async def test_limits_on_connections_and_rates(start_server):
    limits = "connections = 3\ncheck_ins_per_client_per_minute = 3"
    server = start_server(settings=f"[limits]\n{limits}\nrequests_per_address_per_minute = 2")
    eager, *others = await stand_ins(server, 4)
    answers = [await (await eager.connect()).check_in() for _ in range(3)]
    assert [getattr(answer, "code", None) for answer in answers] == [None, None, "too_often"]
    await eager.close()
    for client in others:
        assert isinstance(await (await client.connect()).check_in(), Offer)
    with pytest.raises(InvalidStatus, match="503"):
        await eager.connect()
    # The proxy appends the real address; what comes before it is the caller's own claim.
    claims = ["a, 192.0.2.1", "b, 192.0.2.1", "c, 192.0.2.1", "192.0.2.2"]
    codes = [server.get("/health", headers={"X-Forwarded-For": claim}).status for claim in claims]
    assert codes == [200, 200, 429, 200]


def test_one_address_cannot_hold_every_place_by_saying_nothing(start_server):
    server = start_server(
        settings="[network]\ntrusted_proxies = []\n[limits]\nsilence_seconds = 600"
    )
    with ExitStack() as stack:
        *_, last = (
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=30))
            for _ in range(SILENT_CONNECTIONS_PER_ADDRESS + 1)
        )
        assert last.recv(1) == b""


@in_event_loop
async def test_one_client_cannot_fill_a_cohort_and_one_that_goes_frees_its_place(start_server):
    server = start_server("--cohort", 2)
    (client,), twin = await stand_ins(server, 1), StandIn(server.url)
    twin.credential = client.credential
    applications = [asyncio.create_task((await c.connect()).apply()) for c in (client, twin)]
    (ended,), (waiting,) = await asyncio.wait(applications, return_when="FIRST_COMPLETED")
    assert "applied again" in ended.result().message
    assert server.metric("fedps_clients_ready") == 1
    waiting.cancel()
    await asyncio.gather(client.close(), twin.close())
    eventually(lambda: server.metric("fedps_clients_ready") == 0)
