"""Puts the operator's choice of model and starting weights into the database."""

import importlib.util
from pathlib import Path

import numpy as np

from fedps_protocol.errors import FedpsError
from fedps_protocol.manifest import (
    FROZEN_FILES,
    MANIFEST_FILE,
    WEIGHTS_FILE,
    decode_manifest,
    describe_model,
)
from fedps_protocol.weights import decode_weights, random_weights
from fedps_server.settings import Model
from fedps_server.storage import versions
from fedps_server.storage.database import Database


def starter_folder() -> Path:
    """The model that ships in the host's package, found without importing it."""
    package = importlib.util.find_spec("fedps_host")
    if package is None or package.origin is None:
        raise FedpsError("The starter model is not installed; name a model with --model.")
    return Path(package.origin).parent / "model"


def install_model(database: Database, choice: Model, now: float) -> None:
    """Start from `choice`, unless training already started from it."""
    installed = database.get("installed", tuple[str, str])
    if installed and choice.folder is None:
        files = versions.current_release(database).model_files
        contents = {name: versions.read_file(database, file.sha256) for name, file in files.items()}
    else:
        contents = _read_folder(Path(choice.folder) if choice.folder else starter_folder())
    manifest = decode_manifest(contents[MANIFEST_FILE])
    identity, layout = manifest.identity, manifest.layout
    start = choice.start or (installed[1] if installed else "pretrained")
    if installed == (identity, start):
        return
    if describe_model(contents, layout).identity != identity:
        raise FedpsError(
            f"The model's files do not match the hashes in its {MANIFEST_FILE}.", code="bad_model"
        )
    values = decode_weights(contents[WEIGHTS_FILE], identity=identity, layout=layout).values
    with database.transaction():
        versions.add_model(database, identity, contents)
        first = versions.add_version(database, identity, values, now, is_start=True)
        versions.release(database, first, now)
        if start == "random":
            # Trained from, but never released: nobody should rank with random weights.
            values = random_weights(layout, np.random.default_rng())
            versions.add_version(database, identity, values, now, is_start=True)
        database.put("installed", (identity, start))


def _read_folder(folder: Path) -> dict[str, bytes]:
    try:
        names = (MANIFEST_FILE, WEIGHTS_FILE, *FROZEN_FILES)
        return {name: (folder / name).read_bytes() for name in names}
    except OSError as error:
        raise FedpsError(f"{folder} is not a model folder: {error}.", code="bad_model") from error
