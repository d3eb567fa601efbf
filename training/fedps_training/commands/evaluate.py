"""`fedps-train evaluate`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import click
import msgspec
import numpy as np
from msgspec.structs import replace

from fedps_host.commands.output import json_option, print_json, progress
from fedps_host.history.log_file import read_log
from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Floats, random_weights
from fedps_training.commands.model import model_option
from fedps_training.evaluation import baselines, report
from fedps_training.evaluation.ablations import ABLATIONS
from fedps_training.evaluation.lambdamart import lambdamart
from fedps_training.evaluation.replay import Replay, replay, sort_log
from fedps_training.federated import Options, federated_options, read_options, train_federated
from fedps_training.fitting import fine_tune, fit
from fedps_training.vectors.personal import start_from_own_log


@click.command()
@click.argument("log", type=click.Path(allow_dash=True, path_type=Path))
@click.option(
    "--train",
    type=click.Choice(["none", "central", "federated"]),
    default="none",
    show_default=True,
    help="How the shared weights learn from the earlier half.",
)
@click.option("--ablations", is_flag=True, help="Also train and score PEPS without each part.")
@click.option("--lambdamart/--no-lambdamart", "with_lambdamart", default=True)
@click.option(
    "--personal-start",
    type=click.Choice(["global", "word2vec"]),
    default="global",
    help="With word2vec, each user's vectors restart from their earlier half.",
)
@click.option("--orders", type=click.File("wb"), help="Write each scored search with its order.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Draw the gain against history length into this PNG, SVG or PDF.",
)
@click.option("--seed", default=0, show_default=True)
@model_option
@json_option
@federated_options
def evaluate(
    log: Path,
    train: str,
    ablations: bool,
    with_lambdamart: bool,
    personal_start: str,
    orders: BinaryIO | None,
    plot: Path | None,
    seed: int,
    model_folder: Path,
    as_json: bool,
    **federation: Any,
) -> None:
    """Replay LOG through the host, and score its later half beside the baselines."""
    if plot and (plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir()):
        raise FedpsError(f"--plot needs a .png, .svg or .pdf in an existing folder, not {plot}.")
    options, model = read_options(federation, seed=seed), Model(model_folder)
    searches = sort_log(read_log(log))
    lived = replay(
        searches,
        model,
        at_split=start_from_own_log if personal_start == "word2vec" else None,
        watch=lambda turns: progress(turns, "Replaying", len(searches)),
    )
    if not lived.scored:
        raise FedpsError(
            f"The later half of {log} has no search with a click, so nothing to score."
        )

    ranked = {
        report.ENGINE: baselines.engine_order(lived.turns),
        "P-Click": baselines.p_click(lived.turns),
        "clicked-before first": baselines.clicked_before_first(lived.turns),
    }
    if with_lambdamart and (boosted := lambdamart(lived)):
        ranked["LambdaMART"] = boosted
    ranked[report.PEPS] = _peps(lived, model, train, options, lambda example: example)
    for name, ablation in ABLATIONS.items() if ablations else ():
        ranked[name] = _peps(lived, model, train, options, ablation)

    figures = report.build_report(lived, ranked, train)
    if orders:
        scored = [replace(t.search, order=ranked[report.PEPS][t.index]) for t in lived.scored]
        orders.write(msgspec.json.Encoder().encode_lines(scored))
    if plot:
        report.plot(figures, plot)
    if as_json:
        print_json(figures)
    else:
        click.echo("\n".join(report.table(figures)))


def _peps(
    lived: Replay, model: Model, train: str, options: Options, view: Callable[[Example], Example]
) -> baselines.Orders:
    by_user = {user: [*map(view, own)] for user, own in lived.training_examples().items()}
    values: Floats = model.starter.values
    if train == "federated":
        values = train_federated(model, by_user, options)
    elif train == "central":
        examples = [example for own in by_user.values() for example in own]
        if options.random_start:
            values = random_weights(model.manifest.layout, np.random.default_rng(options.seed))
        learn = fit if options.random_start else fine_tune
        values = learn(model, values, examples, seed=options.seed)
    return {turn.index: model.order(values, view(turn.example)) for turn in lived.scored}
