"""What a simulated federation can be told, in code and on the command line."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from fedps_server.settings import ScheduleName, Training, load_settings

_Command = TypeVar("_Command", bound=Callable[..., Any])


@dataclass(frozen=True, kw_only=True)
class Options:
    training: Training = field(default_factory=Training)
    availability: float = 0.5
    """The chance that a client is online in any six hours."""
    dropout: float = 0.05
    """The chance that a member leaves a step before uploading."""
    random_start: bool = False
    seed: int = 0
    workers: int | None = None
    """Local Dask workers: by default one per core, and with 0 no Dask at all."""
    scheduler: str | None = None
    """The address of a Dask cluster to use instead."""


def federated_options(command: _Command) -> _Command:
    """Add the options that `read_options` reads. The command supplies the seed."""
    share = click.FloatRange(0, 1)
    options = [
        click.option("--schedule", type=click.Choice(get_args(ScheduleName))),
        click.option("--cohort", type=int, help="K, the clients in a step."),
        click.option("--epochs", type=int, help="E, each client's passes over its data."),
        click.option("--rounds", type=int, help="R. It implies --schedule rounds."),
        click.option("--availability", type=share, default=Options.availability, show_default=True),
        click.option("--dropout", type=share, default=Options.dropout, show_default=True),
        click.option("--noise/--no-noise", default=True, help="Privacy noise.  [default: noise]"),
        click.option("--epsilon", type=float, help="Each client's budget for the 90 days."),
        click.option("--random-start", is_flag=True, help="Train from random weights."),
        click.option(
            "--server-settings",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="A server's TOML file, for every other training setting.",
        ),
        click.option("--workers", type=click.IntRange(0), help="Local Dask workers; 0 for none."),
        click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def read_options(given: Mapping[str, Any], *, seed: int = 0) -> Options:
    overrides = {name: given[name] for name in ("schedule", "cohort", "epochs", "rounds")}
    overrides["epsilon"] = given["epsilon"] if given["noise"] else math.inf
    if given["rounds"] is not None:
        overrides["schedule"] = given["schedule"] or "rounds"
    return Options(
        training=load_settings(given["server_settings"], {"training": overrides}).training,
        seed=seed,
        **{
            n: given[n] for n in ("availability", "dropout", "random_start", "workers", "scheduler")
        },
    )
