import dataclasses
import json
import math

import distributed
import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from fedps_host.federation.adoption import precisions
from fedps_host.personalizer import Personalizer
from fedps_server.settings import Training
from fedps_training.commands import fedps_train
from fedps_training.federated import Options, simulate_federation, train_federated
from fedps_training.federated.cluster import Cluster
from tests.support.members import habit
from tests.support.searches import search, write_log


@pytest.fixture(scope="module")
def examples(model):
    """Of someone who opens the one site they like, which the engine puts last."""
    host = Personalizer(None, model)
    for past in habit(count=10):
        results = [*past.results[:4], search(past.query).results[9]]
        host.record(search(past.query, time=past.time, results=results, clicks=[4]))
    return host.examples()


def simulate(model, examples, clients, training, **options):
    users = {str(number): examples for number in range(clients)}
    return simulate_federation(model, users, Options(training=training, **options), Cluster(model))


@pytest.mark.parametrize(
    "training",
    [Training(), Training(schedule="rounds"), Training(schedule="periodic")],
    ids=lambda training: training.schedule,
)
def test_every_schedule_learns_under_the_default_noise_within_the_budget(model, examples, training):
    run = simulate(model, examples, 60, training)
    before, after = (
        sum(model.gradient(values, example)[0] for example in examples)
        for values in (model.starter.values, run.values)
    )
    assert after < 0.9 * before
    assert 4 < run.most_epsilon <= 8 and run.groups == ("mix",)


def test_clients_in_turn_learn_from_a_random_start(model, examples):
    training = Training(schedule="rounds", cohort=1, epsilon=math.inf)
    run = simulate(model, examples, 4, training, random_start=True, dropout=0)
    assert run.steps == {"applied": 12}
    assert precisions(model, run.values, examples[1:]).mean() > 0.9


def test_the_result_is_the_same_alone_on_local_workers_and_on_a_cluster(model, examples):
    users = {str(number): examples[: 5 + number] for number in range(4)}
    options = Options(training=Training(schedule="rounds", cohort=4, rounds=2, epsilon=200))
    alone = train_federated(model, users, dataclasses.replace(options, workers=0))
    assert not np.array_equal(alone, model.starter.values)
    assert np.array_equal(
        alone, train_federated(model, users, dataclasses.replace(options, workers=2))
    )
    with distributed.LocalCluster(
        n_workers=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        remote = dataclasses.replace(options, scheduler=cluster.scheduler_address)
        assert np.array_equal(alone, train_federated(model, users, remote))


def fedps_train_json(*arguments):
    result = CliRunner().invoke(fedps_train, [*map(str, arguments), "--workers", "0", "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_a_simulated_population_teaches_what_the_starter_does_not_know():
    sizes = "--clients", 40, "--searches", 14, "--test-users", 60
    report = fedps_train_json("simulate", *sizes, "--no-noise", "--compare", "mix")
    assert report["gain"]["low"] > 0 and report["lead"]["mix"]["mean"] < report["gain"]["mean"]


def test_evaluate_trains_federated_on_a_log(tmp_path):
    log = [replace(past, user=user) for user in range(6) for past in habit(str(user), 16, rank=9)]
    path = write_log(tmp_path / "log.jsonl", log)
    options = "--train", "federated", "--rounds", 3, "--cohort", 2, "--no-noise", "--random-start"
    rankers = fedps_train_json("evaluate", path, "--no-lambdamart", *options)["rankers"]
    assert rankers["PEPS"]["all"]["map"] > 0.9 > rankers["engine"]["all"]["map"]
