"""Which model and weights a data folder ranks with. Any process can change them for all."""

import os
from pathlib import Path
from typing import NamedTuple

from fedps_host.paths import SHIPPED_MODEL
from fedps_host.ranking.model import Model
from fedps_host.storage.database import Database
from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Weights, decode_weights, encode_weights


class Choice(NamedTuple):
    model: Model
    weights: Weights
    fault: str | None
    """Why this is a fallback, if it is one."""


class ModelChoice:
    def __init__(self, database: Database, default: Model | None) -> None:
        self._database = database
        self._default_folder = default.folder if default else SHIPPED_MODEL
        self._model = default
        self._loaded: tuple[bytes | None, Choice] | None = None

    def current(self) -> Choice:
        loaded = self._loaded
        with self._database.reading():
            revision = self._database.state("model_revision")
            if loaded is None or loaded[0] != revision:
                loaded = self._loaded = (revision, self._load())
        return loaded[1]

    def choose_weights(self, weights: Weights | None) -> None:
        encoded = weights and encode_weights(weights)
        if encoded:
            _decode(encoded, self.current().model)
        self._database.set_state("weights", encoded)
        self._database.set_state("model_revision", os.urandom(8))

    def choose_folder(self, folder: Path | None) -> None:
        if folder:
            folder = folder.absolute()
            self._model = Model(folder)
            # A model inside the data folder must survive a move of that folder.
            if (home := self._database.folder) and folder.is_relative_to(home):
                folder = folder.relative_to(home)
        self._database.set_state("model_folder", folder and str(folder))
        self.choose_weights(None)

    def _load(self) -> Choice:
        chosen, stored = self._database.state("model_folder"), self._database.state("weights")
        try:
            model = self._open(
                (self._database.folder or Path()) / chosen if chosen else self._default_folder
            )
        except FedpsError as error:
            model = self._open(self._default_folder)
            return Choice(model, model.starter, f"{error} The shipped model ranks instead.")
        try:
            return Choice(model, _decode(stored, model) if stored else model.starter, None)
        except FedpsError as error:
            return Choice(model, model.starter, f"{error} The starter weights rank instead.")

    def _open(self, folder: Path) -> Model:
        if self._model is None or self._model.folder != folder:
            self._model = Model(folder)
        return self._model


def _decode(encoded: bytes, model: Model) -> Weights:
    return decode_weights(encoded, identity=model.identity, layout=model.manifest.layout)
