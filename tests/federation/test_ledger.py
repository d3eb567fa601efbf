import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fedps_host.federation.ledger import LEDGER_FILE, Ledger, read_ledger
from fedps_host.federation.membership import read_membership
from fedps_host.federation.participation import reason_to_stay_out
from fedps_protocol.accountant import DAY
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Terms
from tests.support.steps import make_step

STEP = make_step(noise_multiplier=1.194)
LEDGER_FORMAT_1 = """{"format": 1, "entries": [{"time": 1780000000.0, "outcome": "unknown",
    "server": "wss://fedps.example.org", "step": "00112233445566778899aabbccddeeff", "cohort": 10,
    "groups": ["mix"], "upload_bytes": 112, "noise_multiplier": 1.194}]}"""
MEMBERSHIP_FORMAT_1 = """{"format": 1, "server": "wss://fedps.example.org", "budget": 8.0,
    "credential": "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=", "history_from": null, "client": 7,
    "authority": null, "new_from": 1780000000000, "considered": null, "last_sync": 1780000000.0,
    "next_sync": 0, "failures": 0, "note": ""}"""


def charge(ledger, day, step=STEP):
    ledger.charge(step, server="", upload_bytes=0, budget=8, now=day * DAY)


def test_the_budget_is_three_uploads_in_any_90_days():
    ledger = Ledger()
    for day in (0, 30, 60):
        charge(ledger, day)
    assert ledger.epsilon(60 * DAY) == pytest.approx(8, abs=0.01)
    assert ledger.epsilon_if_peers_faked(60 * DAY) == pytest.approx(26.35, abs=0.01)
    with pytest.raises(FedpsError, match="budget"):
        charge(ledger, 89)
    charge(ledger, 91)


@given(st.lists(st.tuples(st.floats(0, 400), st.floats(0, 5)), max_size=30))
def test_no_server_and_no_clock_set_back_takes_a_window_over_budget(requests):
    ledger = Ledger()
    for day, noise in requests:
        if ledger.affords(noise, 1, 8, day * DAY):
            charge(ledger, day, make_step(noise_multiplier=noise))
    for count, entry in enumerate(ledger.entries, start=1):
        assert Ledger(ledger.entries[:count]).epsilon(entry.time) <= 8 + 1e-9


def test_a_client_enters_rounds_only_if_it_can_pay_for_all_and_paces_online_uploads():
    ledger = Ledger()
    charge(ledger, 0)
    ledger.settle(STEP, applied=True)

    def reason(data, uploads, day):
        terms = Terms(data, 5, STEP.noise_multiplier, uploads, in_round=data == "all")
        return reason_to_stay_out(terms, 9, ledger, budget=8, paced=True, now=day * DAY)

    assert "budget of" in reason("all", 3, 1) and reason("all", 2, 1) is None
    assert "Gathering" in reason("new", 1, 1) and reason("new", 1, 25) is None


def test_the_first_stored_formats_open(tmp_path):
    (tmp_path / LEDGER_FILE).write_text(LEDGER_FORMAT_1)
    (tmp_path / "federation.json").write_text(MEMBERSHIP_FORMAT_1)
    assert read_ledger(tmp_path).epsilon(1780000001) == pytest.approx(4.28, abs=0.01)
    assert read_membership(tmp_path).client == 7


@pytest.mark.parametrize(
    ("text", "complaint"),
    [(json.dumps({"format": 2}), "upgrade"), (LEDGER_FORMAT_1[:90], "Nothing is uploaded")],
)
def test_a_newer_or_damaged_ledger_is_never_taken_for_an_empty_one(tmp_path, text, complaint):
    (tmp_path / LEDGER_FILE).write_text(text)
    with pytest.raises(FedpsError, match=complaint):
        read_ledger(tmp_path)
