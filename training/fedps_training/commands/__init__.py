"""The `fedps-train` command."""

import importlib.util

import click

from fedps_host.commands.group import LazyGroup

_COMMANDS = {
    "evaluate": "evaluate:evaluate",
    "simulate": "simulate:simulate",
    "decoys": "decoys:decoys",
    "personal-vectors": "vectors:personal_vectors",
    "vectors": "vectors:vectors",
    "export": "model:export",
    "pretrain": "model:pretrain",
    "decoy-markers": "decoys:decoy_markers",
}


@click.group(
    "fedps-train",
    cls=LazyGroup,
    targets={name: f"{__name__}.{target}" for name, target in _COMMANDS.items()},
)
def fedps_train() -> None:
    """Evaluate the ranker, simulate federations, and rebuild the model files."""


def main() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "gensim", "lightgbm", "distributed"))):
        raise SystemExit(
            "fedps-train needs the training extra. In a checkout: pip install '.[training]'"
        )
    fedps_train()
