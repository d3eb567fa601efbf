import itertools
import os
import random

import numpy as np
import pytest
import shamirs
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fedps_protocol.cohort import Cohort, fewest_survivors
from fedps_protocol.contribution import Contribution, privatize, read_totals, step_grid
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import LARGEST_COHORT, Delivery, Roster, Survivors
from fedps_protocol.secure_sum import sharing
from fedps_protocol.secure_sum.collector import Collector
from fedps_protocol.secure_sum.member import Member
from fedps_server.settings import Training
from fedps_server.training.aggregation import apply_totals
from tests.support.steps import LAYOUT, SIZE, make_step

KEYS, SHARES, UPLOAD, REVEAL, NEVER = range(5)


class Rehearsal:
    """A step in memory. `leaves[p]` is the first stage that member p does not answer."""

    def __init__(self, step, leaves=None, seed=0):
        rng = np.random.default_rng(seed)
        self.step, self.grid = step, step_grid(step, LAYOUT)
        self.leaves = leaves or {}
        self.collector = Collector(step, self.grid)
        self.members = [Member(step, p, self.grid) for p in range(step.cohort)]
        self.contributions = [
            Contribution(rng.normal(0, 0.1, SIZE).astype(np.float32), int(rng.integers(1, 150)), 1)
            for _ in self.members
        ]
        self.noised = [privatize(c, step, self.grid, rng.bytes) for c in self.contributions]
        self.replies = {}

    def answer(self, stage, prompts, reply):
        for position, prompt in prompts.items():
            if self.leaves.get(position, NEVER) > stage:
                self.replies[stage, position] = reply(self.members[position], position, prompt)
                self.collector.receive(position, self.replies[stage, position])

    def until_deliveries(self):
        self.answer(KEYS, dict.fromkeys(range(self.step.cohort)), lambda m, *_: m.keys())
        self.answer(SHARES, self.collector.close_keys(), lambda m, _, roster: m.share(roster))
        return self.collector.close_shares()

    def upload(self, deliveries):
        self.answer(UPLOAD, deliveries, lambda m, p, delivery: m.upload(delivery, self.noised[p]))

    def finish(self):
        self.answer(REVEAL, self.collector.close_uploads(), lambda m, _, alive: m.reveal(alive))
        return self.collector.unmask()

    def run(self):
        self.upload(self.until_deliveries())
        return self.finish()

    def is_exact(self, total):
        plain = sum(self.noised[position] for position in self.collector.uploaders)
        return self.grid.pack(total) == self.grid.pack(plain)


@settings(max_examples=40)
@given(st.integers(1, 20), st.randoms(use_true_random=False))
def test_the_secure_sum_is_the_weighted_average_when_30_percent_drop_at_any_stage(size, rng):
    leaves = {p: rng.randrange(NEVER) for p in rng.sample(range(size), 3 * size // 10)}
    rehearsal = Rehearsal(make_step(cohort=size), leaves)
    step, grid = rehearsal.step, rehearsal.grid
    total = rehearsal.run()
    stayed = [p for p in range(size) if leaves.get(p, NEVER) > UPLOAD]
    totals = read_totals(total, len(stayed), step, grid)
    values = apply_totals(np.zeros(SIZE, np.float32), totals, step, LAYOUT, Training())
    updates = [rehearsal.contributions[p].update for p in stayed]
    weights = [min(rehearsal.contributions[p].examples, step.example_cap) for p in stayed]
    one_unit_each = 2 * step.clip / grid.scale * step.example_cap / np.mean(weights)
    assert np.abs(values - np.average(updates, 0, weights)).max() < one_unit_each < 0.002


@pytest.mark.parametrize("stage", [KEYS, SHARES, UPLOAD, REVEAL])
@pytest.mark.parametrize("noise", [0, 1.2])
def test_masks_cancel_exactly_when_all_dropouts_come_at_one_stage(stage, noise):
    step = make_step(cohort=10, noise_multiplier=noise)
    rehearsal = Rehearsal(step, dict.fromkeys([0, 4, 9], stage))
    assert rehearsal.is_exact(rehearsal.run())


def test_a_sparse_ring_recovers_from_30_percent_dropouts():
    leaves = {p: p % NEVER for p in range(60) if p % 10 in (0, 3, 6)}
    rehearsal = Rehearsal(make_step(cohort=60, neighbours=12), leaves)
    assert rehearsal.is_exact(rehearsal.run())
    assert max(len(reply.sealed_for) for (s, _), reply in rehearsal.replies.items() if s == 1) <= 12


def test_the_default_ring_nearly_always_survives_30_percent_of_the_largest_cohort():
    cohort, rng = Cohort(LARGEST_COHORT, Training().neighbours), random.Random(0)
    holders = np.array([cohort.holders(p) for p in range(cohort.size)])
    recovered = 0
    for _ in range(200):
        alive = rng.sample(range(cohort.size), fewest_survivors(cohort.size))
        held = np.isin(holders, alive).sum(1)
        recovered += cohort.can_go_on(alive) and held.min() >= cohort.threshold
    assert recovered >= 198


@pytest.mark.parametrize("stage", [KEYS, SHARES, UPLOAD, REVEAL])
def test_too_many_dropouts_abandon_the_step_with_too_few_shares_to_unmask_anyone(stage):
    rehearsal = Rehearsal(make_step(cohort=10), dict.fromkeys(range(4), stage))
    with pytest.raises(FedpsError, match="abandoned"):
        rehearsal.run()
    assert sum(s == REVEAL for s, _ in rehearsal.replies) < Cohort.of(rehearsal.step).threshold


def test_an_upload_looks_uniform():
    rehearsal = Rehearsal(make_step(cohort=20))
    rehearsal.run()
    octets = b"".join(rehearsal.replies[UPLOAD, p].masked for p in range(20))
    counts = np.bincount(np.frombuffer(octets, np.uint8) >> 4, minlength=16)
    assert ((counts - counts.mean()) ** 2 / counts.mean()).sum() < 80


def test_a_member_never_reveals_both_kinds_of_share_for_a_peer():
    rehearsal = Rehearsal(make_step(cohort=10))
    rehearsal.run()
    with pytest.raises(FedpsError, match="out of turn"):
        rehearsal.members[0].reveal(Survivors(frozenset(range(9))))


@pytest.mark.parametrize("alive", [range(6), range(1, 10), [*range(6), 10, 11]])
def test_a_member_reveals_nothing_for_a_sum_that_would_not_hide_it(alive):
    rehearsal = Rehearsal(make_step(cohort=10))
    rehearsal.upload(rehearsal.until_deliveries())
    for claim in (alive, range(10)):
        with pytest.raises(FedpsError):
            rehearsal.members[0].reveal(Survivors(frozenset(claim)))


def test_survivors_cut_into_two_groups_cannot_go_on():
    cohort = Cohort(40, 8)
    assert cohort.can_go_on(set(range(40)) - {0, 1, 2, 3})
    assert not cohort.can_go_on(set(range(40)) - {0, 1, 2, 3, 20, 21, 22, 23})


def test_a_member_refuses_too_few_peers():
    rehearsal = Rehearsal(make_step(cohort=10))
    with pytest.raises(FedpsError, match="too few peers"):
        rehearsal.members[0].share(Roster({1: rehearsal.members[1].keys()}))


@pytest.mark.parametrize("change", [{"weights_sha256": "1" * 64}, {"id": b"1" * 16}, {"clip": 9.0}])
def test_a_member_given_another_model_or_step_than_its_peers_uploads_nothing(change):
    rehearsal = Rehearsal(make_step(cohort=5))
    members = [Member(replace(rehearsal.step, **change), 0, rehearsal.grid), *rehearsal.members[1:]]
    roster = Roster({position: member.keys() for position, member in enumerate(members)})
    sealed = [member.share(roster).sealed_for for member in members]
    with pytest.raises(FedpsError):
        members[0].upload(Delivery({p: sealed[p][0] for p in range(1, 5)}), rehearsal.noised[0])


def test_one_damaged_share_does_not_stop_the_step():
    rehearsal = Rehearsal(make_step(cohort=10))
    deliveries = rehearsal.until_deliveries()
    deliveries[0].sealed_by[1] = os.urandom(80)
    rehearsal.upload(deliveries)
    assert rehearsal.is_exact(rehearsal.finish())


def test_replayed_and_late_uploads_change_nothing():
    rehearsal = Rehearsal(make_step(cohort=10), {9: UPLOAD})
    deliveries = rehearsal.until_deliveries()
    rehearsal.upload(deliveries)
    with pytest.raises(FedpsError, match="out of turn"):
        rehearsal.collector.receive(0, rehearsal.replies[UPLOAD, 0])
    total = rehearsal.finish()
    with pytest.raises(FedpsError, match="out of turn"):
        rehearsal.collector.receive(9, rehearsal.members[9].upload(deliveries[9], total))
    assert rehearsal.is_exact(total)


def test_any_threshold_of_shares_rebuilds_the_secret_as_the_library_would_and_fewer_do_not():
    secret = sharing.new_secret()
    shares = dict(enumerate(sharing.split(secret, 5, 3), start=1))
    for chosen in itertools.combinations(shares.items(), 3):
        points = [shamirs.share(x, int.from_bytes(y), sharing.PRIME) for x, y in chosen]
        assert sharing.combine(dict(chosen)) == secret == shamirs.interpolate(points).to_bytes(32)
        assert sharing.combine(dict(chosen[:2])) != secret
