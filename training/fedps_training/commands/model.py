"""`fedps-train export` and `pretrain`. They import torch only when they run."""

from pathlib import Path

import click
import numpy as np

from fedps_host.paths import SHIPPED_MODEL
from fedps_host.ranking.model import Model
from fedps_protocol.weights import random_weights
from fedps_training.simulation import Sources, Web, load_corpus

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

model_option = click.option(
    "--model",
    "model_folder",
    type=_FOLDER,
    default=SHIPPED_MODEL,
    help="A model folder.  [default: the shipped one]",
)


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED_MODEL)
def export(out: Path) -> None:
    """Rebuild the ONNX graphs from the torch model, by default in place."""
    from fedps_training.peps.export import export_graphs
    from fedps_training.peps.layout import LAYOUT
    from fedps_training.vectors.model_folder import write_starter

    out.mkdir(parents=True, exist_ok=True)
    export_graphs(out)
    click.echo(f"Wrote the graphs to {out}.")
    if out == SHIPPED_MODEL and Model().manifest.layout != LAYOUT:
        write_starter(out, random_weights(LAYOUT, np.random.default_rng(0)))
        click.echo("The layers changed, so the starter weights are random until you pretrain.")


@click.command()
@model_option
@click.option("--wordnet", type=_FOLDER, default=Sources.wordnet, show_default=True)
@click.option("--debian", type=_FOLDER, help="Package indexes from scripts/fetch-corpus.")
@click.option("--users", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def pretrain(model_folder: Path, wordnet: Path, debian: Path | None, users: int, seed: int) -> None:
    """Replace a model folder's starter weights with ones trained on simulated users."""
    from fedps_training import pretraining
    from fedps_training.vectors.model_folder import write_starter

    model = Model(model_folder)
    web = Web(load_corpus(Sources(wordnet, debian)))
    examples = pretraining.simulate_examples(model, web, users=users, seed=seed)
    write_starter(model_folder, pretraining.pretrain(model, examples, seed=seed))
    click.echo(f"Trained on {len(examples):,} searches; wrote the weights to {model_folder}.")
