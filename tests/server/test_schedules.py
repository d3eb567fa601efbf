import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fedps_protocol import accountant
from fedps_protocol.accountant import DAY
from fedps_protocol.contribution import Contribution, privatize, read_totals, step_grid
from fedps_protocol.weights import GROUPS
from fedps_server.settings import Training
from fedps_server.training import recipe
from fedps_server.training.aggregation import apply_totals
from fedps_server.training.schedules import make_schedule
from tests.support.steps import LAYOUT, SIZE, make_step


def schedule_for(population, **settings):
    schedule = make_schedule(Training(**settings))
    schedule.enrol(range(population))
    return schedule


def drain(schedule, online, now):
    """Run every step that the clients online allow, and list each one's round and members."""
    steps = []
    while True:
        schedule.advance(now)
        members = schedule.pick([c for c in online if schedule.terms(c)], now, random.Random(0))
        if not members:
            return steps
        steps.append((schedule.progress.round, members))
        schedule.record(members, applied=True, now=now)


@given(st.integers(1, 8), st.integers(0, 20), st.integers(1, 4))
def test_each_client_has_exactly_one_turn_in_each_round(cohort, extra, rounds):
    population = cohort + extra
    schedule = schedule_for(population, schedule="rounds", cohort=cohort, rounds=rounds)
    steps = drain(schedule, range(population), 0)
    turns = Counter((number, client) for number, members in steps for client in members)
    assert turns == {(r + 1, client): 1 for r in range(rounds) for client in range(population)}
    assert len(steps) == rounds * math.ceil(population / cohort)
    assert "finished" in schedule.activity(0, 0)


def test_all_rounds_are_budgeted_at_the_first():
    assert schedule_for(3, schedule="rounds", rounds=4).terms(0).uploads == 4


def test_a_round_does_not_wait_forever_for_a_laptop_that_is_gone():
    schedule = schedule_for(5, schedule="rounds", cohort=2, rounds=2)
    assert len(drain(schedule, range(4), 0)) == 2
    assert drain(schedule, range(4), 13 * DAY) == []
    assert [number for number, _ in drain(schedule, range(4), 14 * DAY)] == [2, 2]


def test_a_round_does_not_wait_at_all_for_a_client_that_declined():
    schedule = schedule_for(4, schedule="rounds", cohort=2, rounds=1)
    schedule.decline(3)
    assert [len(members) for _, members in drain(schedule, range(3), 0)] == [2, 1]
    assert schedule.progress.finished is not None


def test_online_runs_when_k_are_ready_and_takes_those_who_waited_longest():
    schedule, rng = schedule_for(30, cohort=10), random.Random(0)
    assert schedule.pick(range(6), 0, rng) == []
    assert schedule.activity(6, 0) == "6 of 10 clients ready"
    assert sorted(schedule.pick(range(12), 0, rng)) == list(range(10))


def test_online_settles_for_fewer_once_its_patience_ends():
    schedule, rng = schedule_for(300, cohort=50), random.Random(0)
    sizes = [len(schedule.pick(range(20), days * DAY, rng)) for days in (0, 3, 7)]
    assert sizes == [0, 0, 20]
    assert schedule.pick(range(9), 99 * DAY, rng) == []


@pytest.mark.parametrize(
    ("mode", "data", "steps", "days"), [("update", "new", 2, 30), ("retrain", "all", 6, 90)]
)
def test_periodic_holds_the_model_for_a_period_then_trains_again(mode, data, steps, days):
    schedule = schedule_for(4, schedule="periodic", periodic_mode=mode, cohort=2)
    assert schedule.holds_release and schedule.terms(0).data == data
    assert len(drain(schedule, range(4), 0)) == steps
    assert not schedule.holds_release and "fixed until" in schedule.activity(0, 0)
    assert drain(schedule, range(4), (days - 1) * DAY) == []
    schedule.advance(days * DAY)
    assert schedule.progress.restart == (mode == "retrain")
    assert len(drain(schedule, range(4), days * DAY)) == steps


@pytest.mark.parametrize(
    "settings",
    [{}, {"schedule": "rounds"}]
    + [{"schedule": "periodic", "periodic_mode": mode} for mode in ("update", "retrain")],
)
def test_every_default_fits_three_uploads_into_the_budget(settings):
    cost = accountant.upload_cost(recipe.noise_multiplier(Training(**settings)))
    assert 7.9 < accountant.epsilon(3 * cost) <= 8


def test_larger_federations_train_more_of_the_model(model):
    def groups(population):
        cohort = recipe.cohort_size(Training(), population)
        return recipe.trained_groups(Training(), model.manifest.layout, population, cohort)

    assert groups(30) == groups(300) == ("mix",)
    assert groups(2000) == ("mix", "features")
    assert groups(50_000) == GROUPS


def step_length(cohort, update, seed, **settings):
    step = make_step(cohort=cohort, noise_multiplier=1.2, clip=1.0)
    grid, rng = step_grid(step, LAYOUT), np.random.default_rng(seed)
    contribution = Contribution(np.full(SIZE, update / SIZE**0.5, np.float32), 1000, 0)
    total = sum(privatize(contribution, step, grid, rng.bytes) for _ in range(cohort))
    totals, start = read_totals(total, cohort, step, grid), np.zeros(SIZE, np.float32)
    training = Training(server_rate=1.0, **settings)
    return np.linalg.norm(apply_totals(start, totals, step, LAYOUT, training))


def test_noise_alone_hardly_moves_the_weights_and_a_clear_signal_moves_them_fully():
    assert np.mean([step_length(10, 0, seed) for seed in range(40)]) < 0.1
    assert max(step_length(1, 1.0, seed) for seed in range(40)) < 0.1
    assert step_length(200, 0.5, 0) == pytest.approx(0.5, rel=0.1)


def test_a_step_is_capped():
    assert step_length(200, 1.0, 0, max_step=0.1) == pytest.approx(0.1)
