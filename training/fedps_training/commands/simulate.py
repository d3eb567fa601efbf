"""`fedps-train simulate`."""

import dataclasses
from pathlib import Path
from typing import Any

import click
import msgspec
import numpy as np

from fedps_host.commands.output import json_option, print_json
from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_protocol.weights import GROUPS, Group
from fedps_training.federated import (
    Options,
    Run,
    federated_options,
    read_options,
    simulate_federation,
)
from fedps_training.federated.cluster import open_cluster
from fedps_training.federated.population import (
    Gain,
    Scores,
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
    lead: dict[Group, Gain]
    """Over the same federation trained only up to each group."""
    groups: tuple[str, ...]
    cohort: int
    steps: float
    uploads_per_client: float
    most_epsilon: float


@click.command()
@click.option("--clients", type=click.IntRange(1), default=300, show_default=True)
@click.option("--searches", type=click.IntRange(2), default=16, show_default=True, help="Each.")
@click.option("--test-users", type=click.IntRange(2), default=400, show_default=True)
@click.option("--seeds", type=click.IntRange(1), default=1, help="Runs, each with new clients.")
@click.option(
    "--compare",
    type=click.Choice(GROUPS),
    multiple=True,
    help="Also train the groups up to this one, and show the lead over that.",
)
@click.option("--wordnet", type=click.Path(path_type=Path), default=Sources.wordnet)
@federated_options
@json_option
def simulate(
    clients: int,
    searches: int,
    test_users: int,
    seeds: int,
    compare: tuple[Group, ...],
    wordnet: Path,
    as_json: bool,
    **given: Any,
) -> None:
    """Measure what a federation learns in 90 days, from users unlike the pretraining ones."""
    model, sources, options = Model(), Sources(wordnet), read_options(given)
    runs: list[Run] = []
    scores: dict[Group | None, list[Scores]] = {last: [] for last in (None, *compare)}
    with open_cluster(model, workers=options.workers, scheduler=options.scheduler) as cluster:

        def histories(first: int, count: int) -> list[list[Example]]:
            return simulate_histories(cluster, range(first, first + count), searches, sources)

        tests = histories(_FIRST_TEST_USER, test_users)
        engine, starter = (score_users(cluster, v, tests) for v in (None, model.starter.values))
        for seed in range(seeds):
            population = histories(_FIRST_CLIENT + seed * clients, clients)
            users = {str(number): history for number, history in enumerate(population)}
            for last, found in scores.items():
                run = simulate_federation(model, users, _variant(options, seed, last), cluster)
                found.append(score_users(cluster, run.values, tests))
                runs += [run] if last is None else []
    report = Report(
        clients=clients,
        engine_map=float(engine.mean()),
        starter_map=float(starter.mean()),
        gain=gain(scores[None], starter),
        lead={last: gain(scores[None], scores[last]) for last in compare},
        gain_by_seed=[float(np.mean(score - starter)) for score in scores[None]],
        groups=max((run.groups for run in runs), key=len),
        cohort=max(run.largest_cohort for run in runs),
        steps=sum(run.steps["applied"] for run in runs) / seeds,
        uploads_per_client=sum(run.uploads for run in runs) / seeds / clients,
        most_epsilon=max(run.most_epsilon for run in runs),
    )
    return print_json(report) if as_json else _print(report)


def _variant(options: Options, seed: int, last: Group | None) -> Options:
    groups = GROUPS[: GROUPS.index(last) + 1] if last else options.training.groups
    training = msgspec.structs.replace(options.training, groups=groups)
    return dataclasses.replace(options, seed=seed, training=training)


def _interval(found: Gain) -> str:
    return f"{found.mean:+.4f}, 95% interval {found.low:+.4f} to {found.high:+.4f}"


def _print(report: Report) -> None:
    click.echo(f"MAP       engine {report.engine_map:.4f}, starter {report.starter_map:.4f}")
    click.echo(f"Gain      {_interval(report.gain)}")
    for last, lead in report.lead.items():
        click.echo(f"Lead      {_interval(lead)}, over training up to {last}")
    click.echo(f"Steps     {report.steps:.1f}, with up to {report.cohort} clients")
    click.echo(f"Trained   {', '.join(report.groups) or 'nothing'}")
    click.echo(f"Uploads   {report.uploads_per_client:.1f} a client", nl=False)
    click.echo(f", at most ε = {report.most_epsilon:.2f}" if report.most_epsilon else "")
