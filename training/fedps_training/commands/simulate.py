"""`fedps-train simulate`."""

import dataclasses
from pathlib import Path
from typing import Any

import click
import msgspec
import numpy as np

from fedps_host.commands.output import json_option, print_json
from fedps_host.ranking.model import Model
from fedps_protocol.weights import GROUPS
from fedps_training.federated import federated_options, read_options, simulate_federation
from fedps_training.federated.cluster import open_cluster
from fedps_training.federated.population import (
    Gain,
    gain,
    score_users,
    simulate_histories,
)
from fedps_training.simulation import Sources

_FIRST_TEST_USER = 10**9
_FIRST_CLIENT = 2 * 10**9


class Report(msgspec.Struct):
    clients: int
    engine_map: float
    starter_map: float
    gain: Gain
    gain_by_seed: list[float]
    groups: tuple[str, ...]
    cohort: int
    steps: float
    uploads_per_client: float
    most_epsilon: float


@click.command()
@click.option("--clients", type=click.IntRange(1), default=300, show_default=True)
@click.option("--searches", type=click.IntRange(2), default=24, show_default=True, help="Each.")
@click.option("--test-users", type=click.IntRange(2), default=400, show_default=True)
@click.option("--seeds", type=click.IntRange(1), default=1, help="Runs, each with new clients.")
@click.option("--up-to", type=click.Choice(GROUPS), help="Train the groups up to this one.")
@click.option("--wordnet", type=click.Path(path_type=Path), default=Sources.wordnet)
@federated_options
@json_option
def simulate(
    clients: int,
    searches: int,
    test_users: int,
    seeds: int,
    up_to: str | None,
    wordnet: Path,
    as_json: bool,
    **given: Any,
) -> None:
    """Measure what a federation learns in 90 days, from users unlike the pretraining ones."""
    model, sources, options = Model(), Sources(wordnet), read_options(given)
    if up_to:
        training = msgspec.structs.replace(
            options.training, groups=GROUPS[: GROUPS.index(up_to) + 1]
        )
        options = dataclasses.replace(options, training=training)
    runs, scores = [], []
    with open_cluster(model, workers=options.workers, scheduler=options.scheduler) as cluster:

        def histories(first: int, count: int) -> list[Any]:
            return simulate_histories(cluster, range(first, first + count), searches, sources)

        tests = histories(_FIRST_TEST_USER, test_users)
        engine, starter = (score_users(cluster, v, tests) for v in (None, model.starter.values))
        for seed in range(seeds):
            users = {
                str(n): h for n, h in enumerate(histories(_FIRST_CLIENT + seed * clients, clients))
            }
            runs.append(
                simulate_federation(model, users, dataclasses.replace(options, seed=seed), cluster)
            )
            scores.append(score_users(cluster, runs[-1].values, tests))
    report = Report(
        clients=clients,
        engine_map=float(engine.mean()),
        starter_map=float(starter.mean()),
        gain=gain(scores, starter),
        gain_by_seed=[float(np.mean(score - starter)) for score in scores],
        groups=max((run.groups for run in runs), key=len),
        cohort=max(run.largest_cohort for run in runs),
        steps=sum(run.steps["applied"] for run in runs) / seeds,
        uploads_per_client=sum(run.uploads for run in runs) / seeds / clients,
        most_epsilon=max(run.most_epsilon for run in runs),
    )
    return print_json(report) if as_json else _print(report)


def _print(report: Report) -> None:
    found = report.gain
    click.echo(f"MAP       engine {report.engine_map:.4f}, starter {report.starter_map:.4f}")
    click.echo(f"Gain      {found.mean:+.4f}, 95% interval {found.low:+.4f} to {found.high:+.4f}")
    click.echo(f"Steps     {report.steps:.1f}, with up to {report.cohort} clients")
    click.echo(f"Trained   {', '.join(report.groups) or 'nothing'}")
    click.echo(f"Uploads   {report.uploads_per_client:.1f} a client", nl=False)
    click.echo(f", at most ε = {report.most_epsilon:.2f}" if report.most_epsilon else "")
